"""A study in several languages, and people who read one of them."""

from households.languages import operations


def read_in(language, user):
    """Gives the study every language, with English as its main one, and the user this one."""
    operations.choose_for_study("en", ["de", "es", "fr"])
    operations.remember(user, language)
