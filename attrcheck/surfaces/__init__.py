"""A target's Surface: from a worker, the cache or a snapshot."""
