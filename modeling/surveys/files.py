"""Reading `questions.csv` and `answers.csv`. Nothing here is stored."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation

from common.tables.cells import MISSING, Table, clean, number_reader
from common.tables.errors import BadFile, BadValue, quote
from common.tables.messages import Message
from common.tables.reading import read_table
from common.tables.sources import Source
from common.typed_numbers import LARGEST
from households.models import Wording
from meters.formats.layouts.stamps import read_moments
from meters.formats.options import check_meter_id
from questions import categories, values
from questions.models import Kind, Link, Origin, Question, Status
from questions.starters.catalogue import KEYS

OPTIONAL = ["category", "unit", "options", "min", "max", "origin"]
OPTIONAL += ["why", "restates_usage", "status", "asked_on", "merged_into", "link", "starter"]
OPTIONAL += ["language"]
WORDING_COLUMNS = ["text", "unit", "options", "why"]  # a translation's are named like text_fr
UTC = ZoneInfo("UTC")
COLUMN_OF = {"minimum": "min", "maximum": "max"}
ALSO_WRITTEN: dict[str, dict[str, int]] = {
    Kind.YES_NO: dict.fromkeys(["y", "1", "si", "true", "vrai", "wahr", "verdadero"], 1)
    | dict.fromkeys(["n", "0", "false", "faux", "falsch", "falso"], 0),
    Kind.AGREE: {"neutral": 3, "neither": 3} | {str(level): level for level in range(1, 6)},
}


def read_questions(
    source: Source, zone: ZoneInfo = UTC, language: str = settings.LANGUAGE_CODE
) -> tuple[Table, dict[int, Question]]:
    """Return the table, and its unsaved questions by their row.

    A row that names no language gets `language`.
    """
    translated = [f"{name}_{code}" for code, _ in settings.LANGUAGES for name in WORDING_COLUMNS]
    table = read_table(source, required=["key", "text", "kind"], known=OPTIONAL + translated)
    bounds = [column for column in ("min", "max") if column in table.cells]
    read_bound = number_reader([table], bounds)
    rows: dict[Any, dict[Any, Any]] = table.cells.to_dict("index")
    for column in bounds:
        for row, bound in zip(rows.values(), table.convert(column, read_bound), strict=True):
            row[column] = float(bound) if math.isfinite(bound) else None

    for column in [name for name in ("restates_usage", "starter") if name in table.cells]:
        flags = table.convert(column, _label_reader(Question(kind=Kind.YES_NO)))
        for row, flag in zip(rows.values(), flags, strict=True):
            row[column] = float(flag)
    asked_on = read_moments(table, "asked_on", zone) if "asked_on" in table.cells else {}

    questions: dict[int, Question] = {}
    keys: dict[str, int] = {}
    for number, row in rows.items():
        try:
            questions[number] = question = _question(row)
        except BadValue as error:
            raise BadFile(table.name, error.message, number) from error
        except ValidationError as error:
            raise BadFile(table.name, _bad_question(error).message, number) from error
        question.language = question.language or language
        question.created_at = asked_on.get(number, question.created_at)
        if question.key.casefold() == "household":
            table.refuse("key_reserved", number)
        if (earlier := keys.setdefault(question.key, number)) != number:
            table.refuse("key_twice", number, key=quote(question.key), earlier=earlier)
    return table, questions


def is_whole_study(table: Table) -> bool:
    """Say whether a table of questions is from our own export, and so lists all that were asked."""
    return {"status", "merged_into"} <= set(table.cells)


def read_answers(
    source: Source,
    questions: Mapping[str, Question],
    *,
    warn: Callable[[str], object] | None = None,
    in_originals: bool = False,
) -> pd.DataFrame:
    """Return households × question keys, as stored values.

    With `warn`, for households that will not be stored, unknown columns are only reported and
    ranges are not enforced. An option may be written in any of its wordings, unless the file is
    known to be `in_originals`.
    """
    table = read_table(source, required=["household"])
    table.convert("household", check_meter_id)
    table = table.rows(~table.cells.duplicated())
    households = table.cells.household
    if (again := households.duplicated()).any():
        name = households[again].iloc[0]
        earlier = (households == name).idxmax()
        table.refuse("household_twice", again.idxmax(), name=quote(name), earlier=earlier)

    columns = _match_columns(table, questions, warn)
    numbers = [column for column, question in columns.items() if question.kind == Kind.NUMBER]
    read_number = number_reader([table], numbers)
    matrix = np.full((len(households), len(columns)), np.nan)
    for position, (column, question) in enumerate(columns.items()):
        is_number = question.kind == Kind.NUMBER
        read = (
            _bounded(read_number, question, strict=not warn)
            if is_number
            else _label_reader(question, in_originals=in_originals)
        )
        matrix[:, position] = table.convert(column, read)
    return pd.DataFrame(matrix, list(households), [question.key for question in columns.values()])


def _question(row: Mapping[str, Any]) -> Question:
    cells = {name: cell for name, cell in row.items() if name in ("min", "max") or cell != "NA"}
    kind = re.sub(r"[\s/-]+", "_", row["kind"].casefold())
    origin = cells.get("origin", "").casefold() or Origin.CROWD
    for name, given, allowed in [("kind", kind, Kind.values), ("origin", origin, Origin.values)]:
        if given not in allowed:
            cause = Message("not_allowed", allowed=", ".join(allowed))
            raise BadValue("in_cell", column=f"{name}:", cell=quote(row[name]), cause=cause)
    question = Question(
        key=row["key"],
        text=row["text"],
        kind=kind,
        origin=origin,
        category=cells.get("category", "").casefold().rstrip(".") or categories.OTHER,
        unit=cells.get("unit", ""),
        options=_options(cells.get("options", "")),
        language=_language(cells.get("language", "")),
        minimum=cells.get("min"),
        maximum=cells.get("max"),
        why=cells.get("why", ""),
        restates_usage=cells.get("restates_usage") == 1,
        link=link if (link := cells.get("link", "").casefold()) in Link.values else "",
        # Only at its first version is a question under a starter's key that starter.
        version=2 if row["key"] in KEYS and cells.get("starter") == 0 else 1,
        status=Status.RETIRED
        if cells.get("status", "").casefold() in (Status.RETIRED, Status.MERGED)
        else Status.APPROVED,
    )
    _check(question)
    for language, _ in settings.LANGUAGES:
        given = {name: cells.get(f"{name}_{language}", "") for name in WORDING_COLUMNS}
        if any(given.values()):
            question.translations[language] = _translation(question, given, language)
    return question


def _translation(original: Question, given: Mapping[str, str], language: str) -> Wording:
    """Return the wording in one language's cells. Without a unit, it has the original's."""
    worded = copy(original)
    worded.text, worded.why, worded.translations = given["text"], given["why"], {}
    worded.unit, worded.options = given["unit"] or original.unit, _options(given["options"])
    if original.options and len(worded.options) != len(original.options):
        column = f"options_{language}"
        raise BadValue("options_differ", column=column, expected=len(original.options))
    try:
        _check(worded)
    except ValidationError as error:
        raise _bad_question(error, f"_{language}") from error
    return {name: getattr(worded, name) for name in WORDING_COLUMNS}


def _check(question: Question) -> None:
    values.clean_question(question)
    question.clean_fields(exclude=["author", "language"])


def _bad_question(error: ValidationError, suffix: str = "") -> BadValue:
    field, (problem, *_) = next(iter(error.message_dict.items()))
    return BadValue("bad_question", column=COLUMN_OF.get(field, field) + suffix, detail=problem)


def _options(cell: str) -> list[str]:
    return [each.strip() for each in cell.split("|") if each.strip()]


def _language(cell: str) -> str:
    """Return the code for a cell such as fr, fr_CH, French or Français, or "" for an empty one."""
    codes = {"": ""}
    for code, own_name in settings.LANGUAGES:
        names = [code, own_name, translation.get_language_info(code)["name"]]
        codes |= {name.casefold(): code for name in names}
    said = cell.casefold().replace("_", "-")
    for spelling in (said, said.partition("-")[0]):
        if spelling in codes:
            return codes[spelling]
    cause = Message("not_allowed", allowed=", ".join(dict(settings.LANGUAGES)))
    raise BadValue("in_cell", column="language:", cell=quote(cell), cause=cause)


def _match_columns(
    table: Table, questions: Mapping[str, Question], warn: Callable[[str], object] | None
) -> dict[str, Question]:
    any_case = {key.casefold(): question for key, question in questions.items()}
    columns: dict[str, Question] = {}
    unknown = []
    for column in table.cells.columns.drop("household"):
        if question := questions.get(column) or any_case.get(column.casefold()):
            columns[column] = question
        elif table.cells[column].ne("").any():
            unknown.append(column)
    if unknown and warn and columns:
        warn(str(Message("passed_over", file=table.name, columns=", ".join(map(quote, unknown)))))
    elif unknown:
        table.refuse("unknown_key", table.header_row, column=quote(unknown[0]))
    if len({question.key for question in columns.values()}) < len(columns):
        table.refuse("columns_differ_in_case", table.header_row)
    return columns


def _bounded(
    read_number: Callable[[str], float], question: Question, strict: bool
) -> Callable[[str], float]:
    def read(cell: str) -> float:
        number = read_number(cell)
        if abs(number) > LARGEST:
            raise BadValue("number_too_large")
        if strict and not values.in_range(question, number):
            raise BadValue("out_of_range", range=values.range_of(question))
        return number

    return read


def _label_reader(question: Question, *, in_originals: bool = False) -> Callable[[str], float]:
    wordings = _labels(question)
    labels = wordings[0]
    meanings = defaultdict[str, set[int]](set)
    for wording in wordings[:1] if in_originals and question.options else wordings:
        for value, label in wording.items():
            meanings[_folded(label)].add(value)
    known = {label: {value} for label, value in ALSO_WRITTEN.get(question.kind, {}).items()}
    known |= meanings

    def read(cell: str) -> float:
        folded = _folded(cell)
        # A column of whole numbers with gaps comes out of pandas as 4.0.
        if meant := known.get(folded) or known.get(re.sub(r"[.,]0+$", "", folded)):
            if len(meant) > 1:
                first, second, *_ = (quote(labels[value]) for value in sorted(meant))
                raise BadValue("ambiguous_answer", first=first, second=second)
            return min(meant)
        if folded in MISSING:
            return math.nan
        allowed = ", ".join(map(quote, labels.values()))
        if question.kind == Kind.AGREE:
            raise BadValue("not_a_level", allowed=allowed)
        raise BadValue("not_allowed", allowed=allowed)

    return read


def _labels(question: Question) -> list[dict[int, str]]:
    """Return the labels of a question's values in each language, the original or English first."""
    if question.kind == Kind.CHOICE:
        return [dict(enumerate(each["options"])) for each in question.wordings.values()]
    found = []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            found.append(values.buttons(question))
    return found


def _folded(label: str) -> str:
    return clean(label).casefold().replace("’", "'")
