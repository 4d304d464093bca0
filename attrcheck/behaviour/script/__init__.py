"""Writes the standalone script that shows one member's differences."""
