"""Which questions mean the same."""
