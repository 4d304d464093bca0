"""The signatures check: what kind of member each shared one is, and how it is called."""
