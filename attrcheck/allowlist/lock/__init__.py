"""The lock file beside an allow-list: reading it, holding findings to it, and bringing it up to date."""
