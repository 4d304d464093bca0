"""Before any member is probed: what the probe offers, what its instances are like, and which members may be called."""
