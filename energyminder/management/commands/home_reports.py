"""The `home_reports` command."""

import getpass
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import transaction
from django.utils import timezone

from common.tables.reading import read_table
from common.tables.sources import Source
from energyminder.checks import refuse_another_folder
from energyminder.datafolder import replacing
from energyminder.mailings import files, operations, preparing, storage
from energyminder.mailings.months import printable_months
from energyminder.models import Disclosure, Mailing, MailingEntry
from households.management.base import FileCommand, day_option
from households.models import Study
from households.queries import absolute_url, current_study
from meters.formats.options import check_meter_id
from trials.models.design import MAX_WEEKS
from trials.queries import today_at


class Command(FileCommand):
    help = "Write home reports for the utility's meters. They are personal data, and are logged."
    works_when_closed = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        defaults = Mailing()
        parser.add_argument(
            "--out",
            required=True,
            type=Path,
            metavar="FILE",
            help="a .zip of pages to print with the table, or a .csv of the table alone",
        )
        parser.add_argument("--month", help="like 2025-01 (default: the newest whole one)")
        parser.add_argument("--meters", type=Path, metavar="FILE", help="a table with `meter`")
        parser.add_argument(
            "--language", help="like fr, for homes that have chosen none (default: the main one)"
        )
        parser.add_argument(
            "--hold-back",
            type=int,
            choices=sorted(Mailing.HoldBack.values),
            default=defaults.hold_back,
            help="percent that a first mailing holds back, or 0 for none (default: %(default)s)",
        )
        parser.add_argument("--posted", help="the day on which its trial begins (default: today)")
        parser.add_argument(
            "--weeks", type=int, default=defaults.weeks, help="of its trial (default: %(default)s)"
        )
        parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
        self.add_encoding_option(parser)

    def handle(self, *, out: Path, **options: Any) -> None:
        if out.suffix.lower() not in (".zip", ".csv") or out.is_dir():
            raise CommandError(f"{out}: name a file that ends in .zip or .csv.")
        refuse_another_folder()
        mailing = _mailing(**options)
        operations.check(mailing, now=timezone.now())
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
            entries = self._write(mailing, out)
        except OSError as error:
            raise CommandError(f"{out}: cannot be written: {error.strerror}.") from error
        self._tell(mailing, entries, out, as_json=options["json"])

    def _write(self, mailing: Mailing, out: Path) -> list[MailingEntry]:
        """Write the file, which appears only once it is logged and its trial has begun."""
        with replacing(out) as file:
            with self.progress("Preparing") as progress:
                entries = storage.still_allowed(preparing.prepare(mailing, progress))
            if not (reports := [each for each in entries if each.part]):
                held_back = f"Held back: {len(entries):,}."
                raise CommandError(
                    " ".join(["No meter gets a report.", held_back, *mailing.reasons])
                )
            with self.progress("Writing") as progress:
                if out.suffix.lower() == ".zip":
                    files.write_zip(file, reports, progress)
                else:
                    files.write_table(file, reports)
            with transaction.atomic():
                now, channel = timezone.now(), Disclosure.Channel.COMMAND
                operations.settle_trial(mailing, entries, by=None, now=now)
                operations.log(
                    mailing, len(reports), recipient=getpass.getuser(), channel=channel, now=now
                )
        return entries

    def _tell(
        self, mailing: Mailing, entries: list[MailingEntry], out: Path, as_json: bool
    ) -> None:
        held_back = sum(each.part is None for each in entries)
        notes = mailing.reasons
        if mailing.hold_back and mailing.trial is None:
            notes.append("There are too few meters for a control, so none is held back.")
        if current_study().state == Study.State.DRAFT:
            notes.append("The study is a draft. The codes work once you have run `study open`.")
        if not settings.IS_PUBLIC:
            notes.append(
                f"The links lead to {absolute_url('/')}. Set ENERGYMINDER_URL to post them."
            )
        for note in notes:
            self.stderr.write(note, style_func=str)
        result = {
            "month": f"{mailing.month:%Y-%m}",
            "reports": len(entries) - held_back,
            "held_back": held_back,
            "left_out": mailing.left_out,
            "trial": mailing.trial_id,
        }
        sentence = (
            "Wrote {out}: {reports:,} reports for {month}, with {held_back:,} meters held back."
        )
        self.report(result, sentence.format(out=out, **result), as_json=as_json)


def _mailing(
    *, month: str | None, posted: str | None, meters: Path | None, weeks: int, **options: Any
) -> Mailing:
    if not 1 <= weeks <= MAX_WEEKS:
        raise CommandError(f"--weeks must be from 1 to {MAX_WEEKS}.")
    return Mailing(
        month=_month(month),
        language=_language(options["language"]),
        posted_on=day_option("--posted", posted) if posted else today_at(timezone.now()),
        meters=_read_meters(Source.at(meters, encoding=options["encoding"])) if meters else [],
        hold_back=options["hold_back"],
        weeks=weeks,
    )


def _month(name: str | None) -> date:
    if not (months := {f"{each:%Y-%m}": each for each in printable_months()}):
        raise CommandError("The utility's readings reach the end of no month yet.")
    if name is not None and name not in months:
        raise CommandError(f"--month: {name!r} is not a month from {min(months)} to {max(months)}.")
    return months[name or max(months)]


def _language(code: str | None) -> str:
    if code is not None and code not in (offered := current_study().languages):
        raise CommandError(f"--language: {code!r} is not one of the study's: {', '.join(offered)}.")
    return code or ""


def _read_meters(source: Source) -> list[str]:
    table = read_table(source, required=["meter"])
    table.convert("meter", check_meter_id)
    if not (meters := sorted(set(table.cells["meter"]))):
        raise CommandError(f"{source.name}: it names no meter.")
    return meters
