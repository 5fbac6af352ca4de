"""What every layer shares: names, findings, limits, and the reading and writing of text."""
