"""Stored runs of the ex-post analysis: starting them, running them, and reporting on them."""
