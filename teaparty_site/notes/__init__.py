"""The only reader of Markdown: a note becomes a header and one tree, and the tree a `Document`."""
