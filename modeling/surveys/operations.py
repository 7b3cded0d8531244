"""Loading a survey taken elsewhere: its questions, its households and their answers."""

import math
from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass
from datetime import datetime

import pandas as pd
from django.db import transaction

from common.progress import Progress
from common.tables.cells import Table
from common.tables.errors import BadFile, BadValue, quote
from common.tables.sources import Source
from households.consent import operations as consent
from households.models import Household
from households.queries import current_study
from meters.imports import erasure
from meters.imports.writing import meters_of
from meters.models import Occupancy
from meters.occupancies.operations import start_imported_occupancies
from meters.queries import predates_readings
from modeling.surveys import files, starters, wordings
from modeling.surveys.exports.columns import Reason
from modeling.surveys.exports.kinds import Reading
from modeling.surveys.plans import Plan
from questions import categories, values
from questions import queries as question_queries
from questions.answering.operations import import_answers
from questions.models import Question, Status
from questions.moderation import merging, wording
from questions.moderation import operations as moderation
from questions.starters.operations import turn_on
from questions.starters.queries import is_starter, known_questions, starter_keys


@dataclass(frozen=True)
class Imported:
    """What a survey's import changed."""

    new_questions: int
    households: int
    changed_answers: int
    erased_households: int  # left out, since they had their data erased
    starters_gained: list[str]  # keys
    starters_lost: list[str]
    unworded: int  # open questions without a wording in any of the study's languages


@dataclass(frozen=True)
class Asked:
    """The keys of a study's questions, and of the starters in use."""

    keys: set[str]
    starters: set[str]

    @classmethod
    def now(cls) -> "Asked":
        return cls(set(Question.objects.values_list("key", flat=True)), starter_keys())


def import_survey(
    questions: Source,
    answers: Source,
    *,
    language: str = "",
    now: datetime,
    progress: Progress = lambda share: None,
) -> Imported:
    """Store a survey's questions and answers. Raises BadFile, and then changes nothing.

    Where neither a row nor `language` says, a stored question keeps its language, and a new one is
    in the study's main one.
    """
    table, drafts = files.read_questions(questions, current_study().zone, language)
    with transaction.atomic():
        before = Asked.now()
        if files.is_whole_study(table):
            starters.make_way_for([draft.key for draft in drafts.values()])
        retired = [draft.key for draft in drafts.values() if draft.status == Status.RETIRED]
        _store_questions(table, drafts, now)
        for question in question_queries.untouched_by_moderators().filter(key__in=retired):
            moderation.retire(question, by=None, now=now)
        matrix = files.read_answers(
            answers, known_questions(), in_originals=files.is_whole_study(table)
        )
        return _import_matrix(matrix, before, now, progress, retired=retired)


@transaction.atomic
def import_plan(plan: Plan, *, now: datetime, progress: Progress = lambda share: None) -> Imported:
    """Store a survey tool's export. Raises BadFile, and then changes nothing."""
    if not plan.questions:
        raise BadFile(plan.file, "no_questions", left_out=list(plan.left_out()))
    before = Asked.now()
    stored = Question.objects.in_bulk(field_name="key")
    for column in plan.columns:
        for draft in column.questions:
            if draft.key not in stored and starters.describes(draft):
                stored[draft.key] = turn_on(draft.key, by=None, now=now)
            if draft.key not in stored:
                moderation.add(draft, by=None, now=now)
                continue
            try:
                _follow_export(stored[draft.key], draft, is_code=column.was_only_a_code, now=now)
            except moderation.MeaningChanged as error:
                text = quote(stored[draft.key].text)
                raise BadFile(plan.file, "question_frozen", text=text) from error
        if column.questions or column.memory.is_stated:
            column.memory.save()
    # In a small sample nobody may have ticked two, and these looked like one from a list.
    ticks = [each.memory.key for each in plan.columns if each.answers.reading == Reading.TICKS]
    # Under a heading that was only a code, "I don't know" looked like any other box.
    refusals = [each.memory.key for each in plan.columns if each.answers.reason == Reason.DECLINES]
    for question in question_queries.untouched_by_moderators().filter(key__in=ticks + refusals):
        moderation.retire(question, by=None, now=now)
    return _import_matrix(plan.matrix(), before, now, progress)


def _follow_export(stored: Question, draft: Question, *, is_code: bool, now: datetime) -> None:
    moderation.widen(stored, draft.kind, draft.options, now=now)
    if draft.text != stored.text and is_code:
        moderation.spell_out(stored, draft.text, now=now)
    elif draft.text != stored.text:
        stored.refresh_from_db()
        stored.text = draft.text
        moderation.edit(stored, by=None, now=now)


def _import_matrix(
    matrix: pd.DataFrame,
    before: Asked,
    now: datetime,
    progress: Progress,
    retired: Collection[str] = (),
) -> Imported:
    erased = _erased(list(matrix.index))
    matrix = matrix.drop(index=list(erased))
    with starters.turned_on_by(matrix, unless=retired, now=now) as to_store:
        changed = store_answers(to_store, now=now, progress=progress)
    merging.copy_imported_answers()
    after = Asked.now()
    return Imported(
        new_questions=len(after.keys - before.keys),
        households=len(matrix),
        changed_answers=changed,
        erased_households=len(erased),
        starters_gained=sorted(after.starters - before.starters),
        starters_lost=sorted(before.starters - after.starters),
        unworded=_unworded(),
    )


def _unworded() -> int:
    unworded = question_queries.open_questions()
    for language in current_study().languages:
        unworded = unworded.exclude(Question.worded_in(language))
    return unworded.count()


def store_answers(
    matrix: pd.DataFrame, *, now: datetime, progress: Progress = lambda share: None
) -> int:
    """Store households × question keys. Return how many answers changed."""
    households = _households(list(matrix.index), now)
    question_ids = dict(Question.objects.values_list("key", "pk"))
    rows = [households[name].pk for name in matrix.index]
    columns = [question_ids[key] for key in matrix.columns]
    given = matrix.to_numpy(float)
    cells = {
        (household, question): value
        for household, answers in zip(rows, given, strict=True)
        for question, value in zip(columns, answers.tolist(), strict=True)
        if not math.isnan(value)
    }
    return import_answers(cells, now=now, progress=progress)


def _store_questions(table: Table, drafts: Mapping[int, Question], now: datetime) -> None:
    """Add or update the questions. New ones are added in the order of their rows."""
    stored = Question.objects.in_bulk(field_name="key")
    moderated = question_queries.keys_edited_by_moderators()
    for row, draft in drafts.items():
        try:
            _store_row(stored.get(draft.key), draft, is_moderated=draft.key in moderated, now=now)
        except BadValue as error:
            raise BadFile(table.name, error.message, row) from error


def _store_row(
    stored: Question | None, draft: Question, *, is_moderated: bool, now: datetime
) -> None:
    wordings.align(draft, stored)
    if stored is None and starters.describes(draft):
        stored = turn_on(draft.key, by=None, now=now)
    if stored is None:
        moderation.add(draft, by=None, now=now)
        return
    moderation.backdate(stored, draft.created_at)
    try:
        _follow_row(stored, draft, is_moderated=is_moderated, now=now)
    except moderation.MeaningChanged as error:
        raise BadValue("meaning_changed", key=quote(draft.key), text=quote(stored.text)) from error
    wordings.store(stored, draft, now=now)


def _follow_row(stored: Question, draft: Question, *, is_moderated: bool, now: datetime) -> None:
    if is_starter(stored):
        if not starters.describes(draft):
            starters.give_up(stored, draft, now)
            return
        draft.unit = stored.unit
        if is_moderated or starters.keeps_its_wording(stored, draft):
            draft.text = stored.text
    updated = _updated(stored, draft)
    # A moderator's mended typo, category or range is not reverted by the same old file.
    if not (is_moderated and wording.same_meaning(stored, updated)):
        moderation.edit(updated, by=None, now=now)


def _updated(stored: Question, draft: Question) -> Question:
    """Return the file's version of a stored question. An empty cell erases nothing."""
    updated = copy(stored)
    updated.text, updated.kind, updated.options = draft.text, draft.kind, draft.options
    updated.unit = draft.unit or stored.unit
    updated.why = draft.why or stored.why
    updated.link = draft.link or stored.link
    updated.restates_usage = draft.restates_usage or stored.restates_usage
    if draft.category != categories.OTHER:
        updated.category = draft.category
    if (draft.minimum, draft.maximum) != (None, None):
        updated.minimum, updated.maximum = draft.minimum, draft.maximum
    values.clean_question(updated)
    return updated


def _erased(names: Collection[str]) -> set[str]:
    """Return the names to leave out. An earlier tenant who is still in the study keeps its row."""
    return erasure.erased_among(names) - set(Household.objects.values_list("survey_id", flat=True))


def _households(names: Collection[str], now: datetime) -> dict[str, Household]:
    """Find each household by its survey id, or as its meter's only tenant so far, or make it."""
    households = {
        household.survey_id: household for household in Household.objects.exclude(survey_id="")
    }
    unknown = set(names) - set(households)
    meters = meters_of(None, unknown)
    only_occupancies = (
        Occupancy.objects.filter(end=None, meter__owner=None, household__survey_id="")
        .exclude(meter__occupancies__end__isnull=False)
        .select_related("household", "meter")
    )
    for occupancy in only_occupancies:
        name = occupancy.meter.identifier
        if name in unknown and predates_readings(occupancy.meter, occupancy.start):
            consent.set_survey_id(occupancy.household, name)
            households[name] = occupancy.household

    new = consent.enrol_surveyed([name for name in names if name not in households], now=now)
    start_imported_occupancies({household: meters[household.survey_id] for household in new})
    return households | {household.survey_id: household for household in new}
