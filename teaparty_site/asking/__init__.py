"""What people and agents ask of one seat's view: pure functions, from a view to plain data."""
