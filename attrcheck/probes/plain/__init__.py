"""Ready probes as a person would write them in a bug report. A script holds one whole, and runs each twin once."""
