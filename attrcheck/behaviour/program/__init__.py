"""A user's own program as a source of scenarios."""
