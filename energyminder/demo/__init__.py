"""A simulated town, and a way to step into each role in it."""
