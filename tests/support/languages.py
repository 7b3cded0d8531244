"""A study in several languages, and people who read one of them."""

import re
from html.parser import HTMLParser

from households.languages import operations

# None of these is also a French, German or Spanish word.
ENGLISH = re.compile(
    r"\b(the|you|your|and|with|this|that|of|to|is|are|not|for|from|it|we|our|than|about|how|what"
    r"|days?|weeks?|months?|years?|hours?|homes?|yes|more|less)\b",
    re.IGNORECASE,
)
READ_ATTRIBUTES = {"alt", "aria-label", "placeholder", "title"}
VOID = {"br", "hr", "img", "input", "link", "meta"}


def read_in(language, user):
    """Gives the study every language, with English as its main one, and the user this one."""
    operations.choose_for_study("en", ["de", "es", "fr"])
    operations.remember(user, language)


class _EnglishFinder(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found, self.unread = [], []  # the open tags from one that is not in our language
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        is_unread = self.unread or tag in {"script", "code"} or ("lang", "en") in attrs
        if is_unread and tag not in VOID:
            self.unread.append(tag)
        for name, value in attrs:
            if name in READ_ATTRIBUTES and not is_unread:
                self.handle_data(value)

    def handle_endtag(self, tag):
        if self.unread and tag not in VOID:
            self.unread.pop()

    def handle_data(self, data):
        if not self.unread and ENGLISH.search(data):
            self.found.append(data.strip())


def english_in(page):
    """Returns the texts that have a common English word, and are not marked as English."""
    return _EnglishFinder(page).found
