"""From a member's comparisons to its verdict: replay, shrink, confirm, and choose what a lock keeps."""
