"""The values to try for a parameter."""
