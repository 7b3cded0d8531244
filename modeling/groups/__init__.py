"""Stored behaviour groups: finding them, and the analyst's page."""
