"""The worker program that makes instances and calls their members."""
