"""The types check."""
