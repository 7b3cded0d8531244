"""Telling a yes/no answer from weekly load curves, and which hours gave it away."""
