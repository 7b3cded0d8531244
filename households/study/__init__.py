"""The operator's pages for the study's settings."""
