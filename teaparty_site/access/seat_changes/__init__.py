"""Add, retire and rename seats: plan each change, prove it, and write all of it or none."""
