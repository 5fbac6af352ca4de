"""The drawn guide to the protocol: words in `words/`, drawings in `templates/guide/`."""
