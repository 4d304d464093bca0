"""The arrays that attrcheck makes for a probe that has `wrap`, and the conditions that it tries them under."""
