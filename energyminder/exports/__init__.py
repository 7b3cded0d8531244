"""The pseudonymous snapshot of a whole study, and the log of who took it."""
