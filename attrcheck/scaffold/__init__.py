"""`attrcheck sync`: source code for the members that a twin lacks."""
