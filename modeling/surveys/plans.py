"""What importing an export would store, given what the study has. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from common.tables.errors import quote
from common.tables.messages import Message
from households.languages.queries import main_language
from meters.models import Meter
from modeling.models import SurveyColumn
from modeling.surveys import keys, starters
from modeling.surveys.exports import submissions
from modeling.surveys.exports.answers import read_columns
from modeling.surveys.exports.columns import Column, Entry, Export, Reason
from modeling.surveys.exports.kinds import Answers, Reading, Settled
from modeling.surveys.exports.sheets import LIMITS, MAX_COLUMNS
from modeling.surveys.shared_headings import Survey
from questions.models import Kind, Question
from questions.starters.queries import known_questions

MAX_TEXT = 500


@dataclass(frozen=True)
class Correction:
    """What the operator has changed about a column. An empty field changes nothing."""

    reading: str = ""
    text: str = ""
    options: tuple[str, ...] | None = None  # that the question offered, however few chose them
    is_closed: bool | None = None  # nobody could write in, so every answer is an option


@dataclass(frozen=True)
class PlannedColumn:
    """A column, and the unsaved questions that it becomes."""

    title: str
    text: str
    answers: Answers
    questions: list[Question]
    memory: SurveyColumn
    correction: Correction
    is_stored: bool
    was_only_a_code: bool  # so that any wording is better than the stored one


@dataclass(frozen=True)
class Plan:
    """An export, read as questions and answers."""

    file: str
    tool: str
    households: list[str]
    known_meters: int  # among the households' ids
    columns: list[PlannedColumn]
    notes: list[Message]  # about the responses

    @property
    def questions(self) -> list[Question]:
        return [question for column in self.columns for question in column.questions]

    def matrix(self) -> pd.DataFrame:
        """Return households × question keys, as stored values."""
        values = [each for column in self.columns for each in column.answers.values]
        names = [question.key for question in self.questions]
        return pd.DataFrame(np.column_stack(values), self.households, names)

    def questions_csv(self) -> Iterator[list[str]]:
        yield ["key", "text", "kind", "options"]
        for question in self.questions:
            yield [question.key, question.text, question.kind, "|".join(question.options)]

    def left_out(self) -> Iterator[Message]:
        """Yield the columns that are left out, by reason, and the answers of another kind."""
        titles = defaultdict(list)
        for column in self.columns:
            if column.answers.reason:
                titles[column.answers.reason].append(quote(column.title))
        for reason, named in titles.items():
            yield Message("columns_left_out", reason=reason.value, columns=", ".join(named))
        for column in self.columns:
            if column.answers.unread:
                count = column.answers.unread
                yield Message("answers_unread", column=quote(column.title), count=count)

    def withheld(self) -> Iterator[Message]:
        """Yield how many answers of each column may be write-ins."""
        for column in self.columns:
            if column.answers.withheld:
                count = column.answers.withheld
                yield Message("answers_withheld", column=quote(column.title), count=count)


def known_meters() -> set[str]:
    """Return the ids of the utility's meters."""
    return set(Meter.objects.filter(owner=None).values_list("identifier", flat=True))


def make_plan(
    export: Export,
    ids: Column,
    corrections: Mapping[str, Correction] | None = None,
    *,
    language: str = "",
) -> Plan:
    """Read an export whose households are in the column `ids`. Raises BadFile.

    New questions are in `language`, or else in the study's main one.
    """
    language = language or main_language()
    chosen = submissions.choose(export, ids)
    columns = [
        replace(column, cells=column.cells[chosen.counts])
        for column in export.columns
        if column is not ids
    ]
    stored = known_questions() | Question.objects.in_bulk(field_name="key")
    remembered = SurveyColumn.objects.in_bulk(field_name="key")
    wordings = {key: question.text for key, question in stored.items()}
    wordings |= {key: memory.wording for key, memory in remembered.items()}
    memories, corrected = {}, {}
    for column, key in keys.of_columns(columns, wordings).items():
        corrected[column] = correction = (corrections or {}).get(key, Correction())
        memories[column] = _recall(column, key, remembered.get(key), stored.get(key), correction)
        if correction.is_closed:
            column.entry = Entry.PICKED
    settled = {column: _settled(memories[column], corrected[column]) for column in columns}
    read, survey = read_columns(export, settled), Survey(export)
    for column, answers in read.items():
        if answers.reading == Reading.TICKS:
            read[column] = survey.keep_offered(column, answers, memories[column])
    planned = [
        _plan_column(column, read[column], memory, stored, corrected[column], language)
        for column, memory in memories.items()
    ]
    asked = sum(len(column.questions) for column in planned)
    if asked > MAX_COLUMNS or asked * len(chosen.households) > LIMITS.cells:
        export.table.refuse("too_many_answers", questions=MAX_COLUMNS, cells=LIMITS.cells)
    for each in planned:
        for draft, given in zip(each.questions, each.answers.values, strict=False):
            if starters.is_misfit(stored.get(draft.key), draft, given):
                export.table.refuse("not_the_starter", key=quote(draft.key))

    meters = known_meters()
    unknown = len(set(chosen.households) - meters)
    notes = [Message("sheet_passed_over", name=quote(name)) for name in export.other_sheets]
    notes += chosen.notes + [Message("unknown_ids", count=unknown)] * bool(meters and unknown)
    known = len(chosen.households) - unknown
    return Plan(export.table.name, export.tool, chosen.households, known, planned, notes)


def _recall(
    column: Column,
    key: str,
    memory: SurveyColumn | None,
    question: Question | None,
    correction: Correction,
) -> SurveyColumn:
    """Return what is settled about a column: by its question, by earlier imports, and just now."""
    memory = memory or SurveyColumn(key=key)
    if question and memory.reading != Reading.TICKS:
        kind = memory.reading and Reading(memory.reading).kind
        if kind not in (question.kind, Reading.LEFT_OUT):
            memory.reading = question.kind
        if len(memory.options) != len(question.options):
            memory.options = question.options
        # An export in another of the question's languages has the same options, in that wording.
        cells = {cell.casefold() for cell in column.counts()}
        wordings = [memory.options, *(each["options"] for each in question.wordings.values())]
        memory.options = max(wordings, key=lambda each: len(cells & {*map(str.casefold, each)}))
    if correction.reading:
        memory.reading, memory.is_stated = correction.reading, True
    if correction.text:
        memory.text = correction.text
    return memory


def _settled(memory: SurveyColumn, correction: Correction) -> Settled:
    vouched = correction.options or ()
    if not memory.reading:
        return Settled(vouched=vouched)
    # Should a third answer turn up, no and yes keep the values 0 and 1.
    options = ["No", "Yes"] if memory.reading == Reading.YES_NO else memory.options
    return Settled(Reading(memory.reading), options, memory.is_stated, vouched)


def _plan_column(
    column: Column,
    answers: Answers,
    memory: SurveyColumn,
    stored: Mapping[str, Question],
    correction: Correction,
    language: str,
) -> PlannedColumn:
    text = memory.text or _shortened(column.text or memory.key, MAX_TEXT)
    # A stored wording stands, unless it is only a code or the operator has just changed it.
    is_reworded = bool(correction.text)
    own = stored.get(memory.key)
    was_code = bool(own and column.code and own.text == column.code)

    def draft(key: str, wording: str) -> Question:
        question = Question(key=key, text=wording, kind=answers.reading.kind)
        before = stored.get(key)
        question.language = before.language if before else language
        if before and not is_reworded and not was_code:
            question.text = before.text
        if question.kind == Kind.CHOICE:
            kept = before.options if before else []
            question.options = [*kept, *answers.options[len(kept) :]]
        return question

    if answers.reason:
        questions = []
    elif answers.reading == Reading.TICKS:
        questions = [
            draft(
                keys.of_option(memory.key, option),
                f"{_shortened(text, MAX_TEXT - len(option) - 3)} [{option}]",
            )
            for option in answers.options
        ]
    else:
        questions = [draft(memory.key, text)]
        text = questions[0].text
    if questions or answers.reason == Reason.CHOSEN:
        # The boxes of another survey under this heading stay known.
        others = memory.options if memory.reading == Reading.TICKS or not questions else []
        memory.reading, memory.options = answers.reading, [*dict.fromkeys(others + answers.options)]
    memory.wording = column.wording or memory.wording
    is_stored = any(each.key in stored and stored[each.key].pk for each in questions)
    title = column.title or memory.key
    return PlannedColumn(title, text, answers, questions, memory, correction, is_stored, was_code)


def _shortened(text: str, most: int) -> str:
    """Cut out the middle of a long text, since a grid's row is named at its end."""
    half = (most - 3) // 2
    return text if len(text) <= most else f"{text[:half]} … {text[-half:]}"
