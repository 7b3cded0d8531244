"""Deleting the records of runs that hold no result."""
