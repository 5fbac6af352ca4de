"""Findings, over the whole workspace. Nothing found here is ever written into a site."""
