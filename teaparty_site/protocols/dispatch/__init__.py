"""Handing a task to another provider: requests, approvals and results."""
