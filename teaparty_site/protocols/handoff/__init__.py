"""Handoff: experts pass work to each other through artifacts in a `workspace/` folder."""
