"""The checks. They see only plain data, and do no input or output."""
