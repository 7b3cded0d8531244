"""Reading questions and answers, for every feature and for the other apps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, IntegerField, Max, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan

from common.formatting import active_language
from households.admission.queries import admitted
from households.languages.queries import language_of
from households.models import Household
from households.queries import current_study
from questions.models import (
    Answer,
    AnswerEvent,
    Decision,
    Kind,
    Question,
    Report,
    Showing,
    State,
    Status,
)

RECENT_EVENTS = 10_000


def open_questions() -> QuerySet[Question]:
    return Question.objects.filter(status=Status.APPROVED)


def ever_opened() -> QuerySet[Question]:
    """Return the questions that are or once were public."""
    public = [Status.APPROVED, Status.RETIRED]
    return Question.objects.filter(Q(status__in=public) | Q(merge__status_before__in=public))


def answerable() -> QuerySet[Question]:
    """Return the questions that take an answer now.

    One that was merged while on screen counts: its answer goes to the other question.
    """
    just_merged = Q(merge__status_before=Status.APPROVED, merge__into__status=Status.APPROVED)
    return Question.objects.filter(Q(status=Status.APPROVED) | just_merged)


def answerable_by(household: Household) -> QuerySet[Question]:
    """Return the questions that take this household's answer now.

    One that lacks its language counts only if it has answered it before, in another.
    """
    answered = answers_of(household).exclude(state=State.SKIPPED).values("question")
    return answerable().filter(Question.worded_in(language_of(household.user)) | Q(pk__in=answered))


def modelled_questions() -> QuerySet[Question]:
    """Return the open questions that models may use."""
    return open_questions().filter(restates_usage=False)


def yes_no_questions() -> QuerySet[Question]:
    return modelled_questions().filter(kind=Kind.YES_NO)


def guessable_questions() -> QuerySet[Question]:
    """Return the questions about which households may be shown a guess."""
    return yes_no_questions().filter(may_be_guessed=True)


def asked_in(language: str) -> QuerySet[Question]:
    """Return the open questions that have a wording in this language."""
    return open_questions().filter(Question.worded_in(language))


def asked_of(household: Household) -> QuerySet[Question]:
    """Return the open questions that have a wording in the household's language."""
    return asked_in(language_of(household.user))


def in_readers_language(questions: Iterable[Question]) -> list[Question]:
    return [each for each in questions if active_language() in each.wordings]


def lacking_a_wording() -> QuerySet[Question]:
    """Return the open questions that cannot be asked in one of the study's languages."""
    return open_questions().exclude(Q(*map(Question.worded_in, current_study().languages)))


def missing_languages(question: Question) -> list[str]:
    return [each for each in current_study().languages if each not in question.wordings]


def languages_by_key() -> dict[str, set[str]]:
    """Return the study's languages in which each open question is asked."""
    offered = set(current_study().languages)
    rows = open_questions().values_list("key", "language", "translations")
    return {key: {language, *translations} & offered for key, language, translations in rows}


def text_matches(lookup: str, words: str, prefix: str = "") -> Q:
    """Return a filter on a question's text, as first written or in a language of the study."""
    paths = ["text", *(f"translations__{each}__text" for each in current_study().languages)]
    return Q(*((f"{prefix}{path}__{lookup}", words) for path in paths), _connector=Q.OR)


def unseen_questions(household: Household) -> QuerySet[Question]:
    return asked_of(household).exclude(pk__in=answers_of(household).values("question"))


def last_visit(household: Any, otherwise: Any) -> Coalesce:
    """Return an expression for when a household was last shown a question, or `otherwise`.

    Either argument may be an expression itself.
    """
    shown = Showing.objects.filter(household=household).order_by("-shown_at")
    return Coalesce(Subquery(shown.values("shown_at")[:1]), otherwise)


def opened_since_last_visit(household: Household) -> QuerySet[Question]:
    since = last_visit(household, Value(household.consented_at))
    return unseen_questions(household).filter(opened_after(since, language_of(household.user)))


def opened_after(since: Any, language: str) -> Q:
    """Return a filter for the questions that were opened, or got this language, after a time."""
    translated = Decision.objects.filter(changes__translations__1__has_key=language).exclude(
        changes__translations__0__has_key=language
    )
    newest = translated.filter(question=OuterRef("pk")).order_by("-pk").values("decided_at")[:1]
    return Q(opened_at__gt=since) | Q(GreaterThan(Subquery(newest), since))


def first_open_question(household: Household, question_ids: Sequence[int]) -> Question | None:
    """Return the first of these questions that is open to the household, if any is."""
    found = asked_of(household).in_bulk(question_ids)
    return next((found[pk] for pk in question_ids if pk in found), None)


def answers_of(household: Household) -> QuerySet[Answer]:
    return Answer.objects.filter(household=household)


def answers_to_review(household: Household) -> QuerySet[Answer]:
    """Return a household's answers, listing a merged one only under the question that stayed."""
    copies = AnswerEvent.objects.filter(household=household, merge__isnull=False)
    return answers_of(household).exclude(question__in=copies.values("merge__duplicate"))


def own_event(household: Household, number: str) -> AnswerEvent | None:
    """Return the household's event whose id is `number`, which comes from a query string."""
    events = AnswerEvent.objects.filter(household=household).select_related("question")
    return events.filter(pk=number).first() if re.fullmatch("[0-9]{1,18}", number) else None


class GivenAnswer(NamedTuple):
    """A household's response to an open question, with what the audit needs of the question."""

    question: int
    state: str
    value: float | None
    key: str
    origin: str
    restates_usage: bool


def given_by(household: Household) -> list[GivenAnswer]:
    """Return a household's responses to open questions, skips included."""
    given = answers_of(household).filter(question__status=Status.APPROVED)
    about = ["question__key", "question__origin", "question__restates_usage"]
    return list(map(GivenAnswer._make, given.values_list("question", "state", "value", *about)))


def as_modelled(given: list[GivenAnswer]) -> dict[str, float]:
    """Return the values that a model may use, by question key."""
    return {
        each.key: each.value for each in given if each.value is not None and not each.restates_usage
    }


def modelled_values(household: Household) -> dict[str, float]:
    """Return a household's answers as a model sees them, by question key."""
    return as_modelled(given_by(household))


def all_answer_values() -> Iterator[tuple[int, int, float | None]]:
    """Yield the household, question and value of every answer. The caller picks among them."""
    given = Answer.objects.filter(state=State.ANSWERED)
    return given.values_list("household", "question", "value").iterator(chunk_size=20_000)


def is_frozen(question: Question) -> bool:
    """Say whether a question's meaning is fixed, because it has answers or is part of a merge.

    The history counts too: analysts read first answers, even those since taken back.
    """
    answered = AnswerEvent.objects.filter(question=question, state=State.ANSWERED)
    return answered.exists() or question.status == Status.MERGED or question.absorbed.exists()


def response_counts() -> tuple[dict[str, int], dict[str, int]]:
    """Count by key the admitted households that passed a question over, and that answered."""
    rows = (
        Answer.objects.filter(household__in=admitted())
        .values_list("question__key")
        .annotate(met=Count("pk"), answered=Count("value"))
    )
    return (
        {key: met - answered for key, met, answered in rows},
        {key: answered for key, _, answered in rows},
    )


def count_per_question(rows: QuerySet[Any], question: str = "pk") -> Coalesce:
    """Return an annotation that counts the admitted households' rows about a question."""
    # Asked for the admitted ones' rows, SQLite looks each home up for each question.
    outsiders = Household.objects.exclude(pk__in=admitted())
    about = rows.filter(question=OuterRef(question)).exclude(household__in=outsiders)
    return Coalesce(Subquery(about.values("question").annotate(n=Count("*")).values("n")), 0)


def answer_count(question: str = "pk") -> Coalesce:
    """Return an annotation that counts the admitted households' answers to a question."""
    return count_per_question(Answer.objects.filter(state=State.ANSWERED), question)


def posed_by(household: Household) -> QuerySet[Question]:
    """Return a household's own questions, newest first, each with its number of answers.

    A merged one counts the answers of the question that it joined.
    """
    posed = household.questions.select_related("merge__into").order_by("-pk")
    return posed.annotate(
        asked_as=Coalesce("merge__into", "pk", output_field=IntegerField())
    ).annotate(answered=answer_count("asked_as"))


def open_reports() -> QuerySet[Report]:
    return Report.objects.filter(is_settled=False)


def flagged_questions() -> QuerySet[Question]:
    """Return the open questions that were reported, or that track usage suspiciously well."""
    suspicious = Q(tracks_usage_since__isnull=False, may_track_usage=False, restates_usage=False)
    return open_questions().filter(suspicious | Q(pk__in=open_reports().values("question")))


def decisions() -> QuerySet[Decision]:
    """Return the moderation log, newest first."""
    return Decision.objects.select_related("question", "moderator", "other").order_by("-pk")


def keys_edited_by_moderators() -> set[str]:
    edits = Decision.objects.filter(action=Decision.Action.EDITED, by_import=False)
    return set(edits.values_list("question__key", flat=True))


def untouched_by_moderators() -> QuerySet[Question]:
    decided = Decision.objects.filter(by_import=False)
    return open_questions().exclude(pk__in=decided.values("question"))


def revision() -> str:
    """Return a text that changes whenever a question or an answer does."""
    questions = ever_opened().aggregate(Count("key"), Max("changed_at"))
    newest = AnswerEvent.objects.aggregate(pk=Max("pk", default=0))["pk"]
    # The newest can commit out of order. Counting all of them would keep a core busy in a city.
    recent = AnswerEvent.objects.filter(pk__gt=newest - RECENT_EVENTS).count()
    return str([questions, newest, recent])
