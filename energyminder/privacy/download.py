"""Everything that is held about one person, as a zip of spreadsheets."""

import io
import json
from collections.abc import Iterator
from datetime import datetime
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import Model
from django.http import FileResponse
from django.template.loader import render_to_string

from audits.summary.tables import month_rows
from common.tables import writing
from energyminder.privacy.inventory import OF_A_HOUSEHOLD, OF_AN_ACCOUNT, READINGS, PersonalTable
from households.models import Household, User
from households.queries import current_study, frozen_study, own_household
from meters.usage import queries as usage_queries
from modeling.savings.queries import listed_rows
from questions.models import Question
from trials.mailings.queries import arm_rows


def response(user: User, *, now: datetime) -> FileResponse:
    """Return the zip of the user's data, all read at one moment."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with frozen_study(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        household = own_household(user)
        for name, rows in _tables(user, household):
            _write(archive, name, rows)
        about = {"study": current_study(), "now": now}
        about["pseudonym"] = household and household.pseudonym
        archive.writestr("README.txt", render_to_string("energyminder/privacy/readme.txt", about))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"my-data-{now.date()}.zip")


def _tables(
    user: User, household: Household | None
) -> Iterator[tuple[str, Iterator[list[object]]]]:
    for table in OF_AN_ACCOUNT:
        yield table.file, _rows(table, user)
    if household:
        yield READINGS, usage_queries.usage_rows(household)
        yield "replaced_readings", usage_queries.usage_rows(household, replaced=True)
        yield "months", month_rows(household)
        yield "listed_changes", listed_rows(household)
        yield "report_trials", arm_rows(household)
        for table in OF_A_HOUSEHOLD:
            if table.file != READINGS:
                yield table.file, _rows(table, household)


def _rows(table: PersonalTable, owner: Household | User) -> Iterator[list[object]]:
    left_out = {"id", table.path, *table.omit}
    fields = [each for each in table.model._meta.fields if each.name not in left_out]
    yield [*(each.name for each in fields), *table.extra]
    linked = [each.name for each in fields if each.is_relation]
    for row in table.rows_of(owner).prefetch_related(*linked):
        cells = [getattr(row, each.name) for each in fields]
        yield [*map(_cell, [*cells, *(column(row) for column in table.extra.values())])]


def _cell(value: object) -> object:
    match value:
        case Question():
            return value.worded.text
        case Model():
            return str(value)
        case list() | dict():
            return json.dumps(value, ensure_ascii=False)
        case datetime():
            return value.isoformat(timespec="seconds")
        case _:
            return value


def _write(archive: ZipFile, name: str, rows: Iterator[list[object]]) -> None:
    """Write a table to the zip, unless it has no rows."""
    header = next(rows)
    if first := next(rows, None):
        with io.TextIOWrapper(archive.open(f"{name}.csv", "w"), "utf-8-sig", newline="") as text:
            writing.write_rows(text, [header, first])
            writing.write_rows(text, rows)
