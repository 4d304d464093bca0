"""Finds the calls that the left twin accepts, and orders them into a corpus."""
