"""The language that each person reads, and texts that have a wording in several."""
