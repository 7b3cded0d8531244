"""Behaviour groups. `grouping.find_groups` runs all of it, and returns `results.Groups`."""
