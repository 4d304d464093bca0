"""Files, interpreters, processes and progress: what the checker needs of the operating system."""
