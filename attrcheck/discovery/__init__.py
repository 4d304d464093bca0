"""A package's twin classes, from patterns; and the patterns, from a package. It does no input or output."""
