"""Allow-list files: reading them, setting findings against them, and editing them."""
