"""The usage of those who take part, beside that of all the utility's meters."""
