"""Runs inside the inspected interpreter: standard library only, relative imports, Python 3.9 and up."""
