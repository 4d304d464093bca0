"""Driving the probing workers: which calls to make, and surviving them."""
