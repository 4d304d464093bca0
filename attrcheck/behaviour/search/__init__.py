"""Finds the scenarios that are worth comparing, by running mutations of accepted calls on the left twin."""
