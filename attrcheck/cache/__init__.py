"""All that is remembered between runs, and when it is forgotten."""
