"""Markdown to a document: once for each distinct text, shared by the seats."""
