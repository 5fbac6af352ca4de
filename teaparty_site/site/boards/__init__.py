"""The protocols' boards. Each is a function from one seat's `Site` to pages, so none can leak."""
