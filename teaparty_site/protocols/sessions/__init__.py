"""Continuity: entering and leaving a session, and the hooks that keep its checkpoint."""
