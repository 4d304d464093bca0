"""What annotations mean. They are read and never run, and only the standard library is imported to resolve them."""
