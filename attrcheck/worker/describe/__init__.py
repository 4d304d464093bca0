"""The worker program that imports targets and describes their members."""
