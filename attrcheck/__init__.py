"""Keeps twin classes in sync."""

__version__ = "0.1.0"
