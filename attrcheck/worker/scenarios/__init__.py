"""Scenarios and their values: the vocabulary that the checker, the lock and the executing worker share."""
