"""Who reads what: listed, compared with a git ref, and widened on request."""
