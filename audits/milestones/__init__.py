"""Recording that a household saw an audit, and that it came back."""
