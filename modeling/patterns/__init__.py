"""Stored daily patterns: fitting them, and the staff's pages about them."""
