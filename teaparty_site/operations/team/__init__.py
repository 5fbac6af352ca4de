"""Lay out a project team, and write to its files."""
