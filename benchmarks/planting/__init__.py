"""What `benchmarks/breaks.py` needs: published classes, one-line edits, and a search that owes nothing to attrcheck."""
