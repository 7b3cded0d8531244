"""A mailing as files: pages that a browser opens without the server, and the table."""

import base64
import io
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from audits.reports.sheets import merge_rows
from common.progress import Progress
from common.tables.writing import write_rows
from energyminder.mailings import operations
from energyminder.models import MailingEntry
from households.queries import absolute_url, current_study
from households.study import palette

TEMPLATE = "energyminder/mailings/sheets.html"
FONT = "vendor/inter/inter-latin-wght-normal.woff2"


def write_table(file: IO[bytes], entries: Sequence[MailingEntry]) -> None:
    """Write the table for a mail merge, with the byte order mark that Word and Excel need."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    write_rows(text, merge_rows(operations.sheets(entries, operations.join_codes())))
    text.detach()


def write_zip(file: IO[bytes], entries: Sequence[MailingEntry], progress: Progress) -> None:
    """Write a page for each part, and the table."""
    study, codes = current_study(), operations.join_codes()
    context = {"study": study, "address": absolute_url("/"), "styles": _styles(study.accent)}
    context["logo"] = _data_url("image/png", bytes(study.logo.png)) if study.logo else ""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for part, theirs in groupby(entries, attrgetter("part")):
            progress((part - 1) / (entries[-1].part or 1))
            sheets = list(operations.sheets(list(theirs), codes))
            page = render_to_string(TEMPLATE, context | {"sheets": sheets})
            archive.writestr(f"reports-{part:03}.html", page)
        with archive.open("reports.csv", "w") as table:
            write_table(table, entries)


def _styles(accent: str) -> str:
    css = b"".join(map(_static, ["css/base.css", "css/sheet.css"])).decode()
    css += palette.stylesheet(accent) if accent else ""
    return css.replace(f"../{FONT}", _data_url("font/woff2", _static(FONT)))


def _static(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
