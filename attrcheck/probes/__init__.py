"""Ready probes. They run in the inspected interpreter, so they import nothing of the checker."""
