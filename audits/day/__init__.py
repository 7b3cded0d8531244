"""“Your day”: a home's own curve, and what it suggests."""
