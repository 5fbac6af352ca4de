"""What one seat asks of a workspace, and what it writes there."""
