import json
import re
from string import Formatter

import pytest
from django.utils import translation

from common.file_messages import in_words, size_in_words
from common.tables.messages import WORDS, Message

MANY = Message("rows", count=12_345, which=Message("of_gas"))
CONFLICT = Message("conflict", meter="'7'", when="2025-01-31 18:30 CET", earlier=1200)


@pytest.mark.parametrize(
    ("message", "english", "german"),
    [
        (
            Message("in_file", file="a", cause=Message("nothing_used", reasons=[MANY])),
            "12,345",
            "12.345",
        ),
        (CONFLICT, "2025-01-31 18:30 CET", "31.01.2025 18:30 CET"),
        (CONFLICT, " 1200", " 1200"),
        (Message("changes_after_end", day="2025-01-31"), "2025-01-31", "31.01.2025"),
        (Message("file_too_large", size="2.5 GB"), "2.5 GB", "2,5"),
        (Message("either_mark", plain="1234", decimal="1.234"), "1.2340", "1,2340"),
    ],
)
def test_a_stored_message_is_local_on_a_page_and_english_in_a_command(message, english, german):
    with translation.override("de"):
        assert german in in_words(json.loads(json.dumps(message)))
        assert english in str(message)
    assert in_words(message) == str(message)


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_every_message_can_be_said(language):
    samples = {"size": "1 MB", "decimal": "1.234", "when": "2025-01-31 18:30"}
    for code, entry in WORDS.items():
        fields = list(Formatter().parse(entry if isinstance(entry, str) else entry[-1]))
        for count in (1, 2000):
            params = {name: samples.get(name, count) for _, name, *_ in fields if name}
            with translation.override(language):
                assert "{" not in in_words(Message(code, **params | {"count": count}))


def test_french_counts_octets():
    with translation.override("fr"):
        assert re.fullmatch(r"2,5\sMi?o", size_in_words(2_500_000))
