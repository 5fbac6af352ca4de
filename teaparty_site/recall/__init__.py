"""A seat's view as a full-text index of its notes and facts."""
