"""Keep a registry of lanes, and name the sessions that hold them."""
