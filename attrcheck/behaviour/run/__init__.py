"""Runs scenarios in the probe's processes, and outlives their crashes and hangs."""
