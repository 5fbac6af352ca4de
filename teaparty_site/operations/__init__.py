"""What commands do as one seat: asking the workspace, and writing to it."""
