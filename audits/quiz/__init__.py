"""A short quiz on what a home was shown, for trials of a page."""
