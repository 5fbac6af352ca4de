"""A static site, knowledge graph and recall index for each seat of a TeaParty workspace."""

__version__ = "0.1.0"
