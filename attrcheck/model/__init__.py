"""The data that the other packages exchange. It is immutable, and does no input or output."""
