"""One folder for each protocol, listed in `registry.py`; beside them, helpers that they share."""
