"""Template filters and tags for questions, answers and the moderation log."""

from collections.abc import Iterator
from typing import Any

from django import template
from django.db.models import Field
from django.utils.html import format_html
from django.utils.translation import gettext as _

from common.formatting import active_language
from households.languages.queries import name_of
from households.study.operations import is_closed
from questions import queries, values
from questions.models import Answer, Decision, Kind, Question, State, Status
from questions.moderation import queries as moderation_queries
from questions.numbers import as_typed
from questions.queries import lacking_a_wording

register = template.Library()
register.filter(values.buttons)
register.filter(values.range_of)
register.filter(values.said)
register.filter(as_typed)
register.filter(name_of)

OTHER_KEYS = set("SDU")  # for Skip, Doesn't apply and Undo


@register.filter
def worded(question: Question, name: str = "text") -> str:
    """Return a field in the reader's wording, or else the original's, marked with its language."""
    wording = question.worded
    text = " | ".join(wording.options) if name == "options" else getattr(wording, name)
    if wording.language == active_language() or not text:
        return text
    return format_html('<span lang="{}">{}</span>', wording.language, text)


@register.filter
def can_be_changed(answer: Answer) -> bool:
    """Say whether it is an answer, or a skip of a question that has the reader's language."""
    return answer.state != State.SKIPPED or active_language() in answer.question.wordings


@register.filter
def missing_languages(question: Question) -> str:
    return ", ".join(map(name_of, queries.missing_languages(question)))


@register.filter
def has_letter_keys(question: Question) -> bool:
    """Say whether yes and no can be pressed by their first letters. The S of Sí would skip."""
    letters = {label[:1].upper() for label in values.buttons(question).values()}
    return question.kind == Kind.YES_NO and len(letters - OTHER_KEYS) == 2


@register.simple_tag
def awaiting_moderators() -> int:
    """Count the questions that wait for a moderator's decision."""
    if is_closed():
        return 0
    counts = moderation_queries.counts()
    return counts[Status.PENDING] + counts[moderation_queries.FLAGGED]


@register.filter
def changes(decision: Decision) -> Iterator[tuple[str, str, str]]:
    """Yield each changed field's name, with its value before and after in words."""
    changed = dict(decision.changes)
    old, new = changed.pop("translations", ({}, {}))
    if languages := changed.pop("language", None):
        yield _("Language"), name_of(languages[0]), name_of(languages[1])
    yield from _described(changed)
    for language in sorted({*old, *new}):
        pairs = {
            name: [each.get(language, {}).get(name) or "" for each in (old, new)]
            for name in Question.TRANSLATED
        }
        for name, before, after in _described(pairs):
            if before != after:
                yield f"{name} ({name_of(language)})", before, after


def _described(changed: dict[str, list[Any]]) -> Iterator[tuple[str, str, str]]:
    for field in Question._meta.fields:
        if field.name in changed:
            before, after = changed[field.name]
            yield str(field.verbose_name), _in_words(field, before), _in_words(field, after)


def _in_words(field: Field[Any, Any], value: Any) -> str:
    match value:
        case bool():
            return _("Yes") if value else _("No")
        case list():
            return " | ".join(value)
        case str():
            return str(dict(field.flatchoices).get(value, value))
        case _:
            return as_typed(value)


@register.simple_tag
def questions_lacking_a_wording() -> int:
    return lacking_a_wording().count()
