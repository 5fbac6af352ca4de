"""Each kind of page, as a function from one seat's `Site` to its pages."""
