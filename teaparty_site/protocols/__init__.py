"""The protocols' files as one seat reads them. Everything here is a function of a view."""
