"""The steps of a build, in order, and the one place that writes sites to disk."""
