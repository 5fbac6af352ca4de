"""Request, approve, run, record and review a task for another provider."""
