"""The worker's program that runs a user's own, and records the calls that it makes on tensors."""
