"""Where the values in scenarios come from: the probe's samples, or arrays that attrcheck makes."""
