"""The behaviour check: judging what probing saw."""
