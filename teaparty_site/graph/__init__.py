"""From a view to its resolved links and its knowledge graph."""
