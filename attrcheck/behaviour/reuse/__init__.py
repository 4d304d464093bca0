"""Keeps each member's verdict with what it rested on, so that only what a change can affect is probed again."""
