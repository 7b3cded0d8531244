"""The `savings` command."""

from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import astuple
from datetime import timedelta
from pathlib import Path
from typing import Any

from common.tables.errors import quote
from common.tables.sources import Source
from common.tables.writing import write_rows
from households.management.base import DatedFileCommand, day_option
from households.queries import current_study, frozen_study
from meters.queries import meters_listed
from modeling.methods.forecast.history import LONGEST_LAG
from modeling.methods.savings.ranges import total_of
from modeling.methods.savings.results import MIN_BASELINE_DAYS, Evaluation, Verdict
from modeling.savings import queries
from modeling.savings.changes_file import read_changes
from modeling.savings.listed_meters import ListEvaluation, evaluate_meters
from modeling.savings.wording import WARNING, beside_chance, verdict

HEADER = ["meter", "expected_kwh", "low", "high", "kwh"]
LACKS = {
    Verdict.SHORT_BASELINE: f"under {MIN_BASELINE_DAYS} days of readings before the change",
    Verdict.OLD_BASELINE: f"no readings in the {LONGEST_LAG} days before the change",
    Verdict.NO_USE_BEFORE: "no use before the change",
    Verdict.NO_READINGS_SINCE: "no reading or whole bill from the change to the end",
    Verdict.TOO_EARLY: "readings on under a third of the days since the change",
    Verdict.MANY_GAPS: "readings on under a third of the days since the change",
}
TOTAL = (
    "Total of {homes:,} meters: {total.kwh:,.0f} kWh used and {total.expected_kwh:,.0f} expected. "
    "Saved: {total.saved:z,.0f} kWh, or {total.share:z.1%} "
    "(80% range {total.least_saved:z,.0f} to {total.most_saved:z,.0f} kWh)."
)


class Command(DatedFileCommand):
    help = (
        "Print what each listed meter would have used without its change, and what it used. "
        "The total goes to standard error. Stores nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="CHANGES", type=Path, help="a table of meter,day")
        parser.add_argument("--end", required=True, metavar="D", help="the day after the last")
        super().add_arguments(parser)

    def handle(self, *, file: Path, end: str, dates: str, encoding: str, **options: Any) -> None:
        asked = day_option("--end", end)
        changes = read_changes(Source.at(file, encoding=encoding), current_study().zone, dates)
        with frozen_study(), self.progress("Evaluating") as progress:
            meters = meters_listed(changes.file, changes.rows)
            until = queries.end_of_readings(changes, asked)
            days = {pk: changes.days[meter] for meter, pk in meters.items()}
            found = evaluate_meters(days, until, progress)

        rows = (
            [name, *_cells(found.evaluations.get(meters.get(name, 0)))] for name in changes.days
        )
        write_rows(self.stdout, [HEADER, *rows])
        notes = defaultdict(list, {"Counted from the first of several days": changes.repeated})
        for name in changes.days:
            notes[_note(meters.get(name), found)].append(name)
        for note, names in notes.items():
            if note and names:
                self._tell(f"{note}: {len(names):,}, such as {quote(names[0])}.")
        if until < asked:
            self._tell(f"The readings end on {until - timedelta(1)}, and so do these figures.")
        self._tell_total(list(found.counted.values()))

    def _tell_total(self, homes: list[Evaluation]) -> None:
        if not homes:
            return
        total = total_of(homes)
        self._tell(TOTAL.format(homes=len(homes), total=total))
        self._tell(f"{verdict(total)}. {beside_chance(total)}")
        if count := sum(not each.allows_for_weather for each in homes):
            self._tell(f"Not allowing for the weather, which is unknown: {count:,}.")
        if count := sum(not each.allows_for_others for each in homes):
            self._tell(f"Not allowing for other homes, as under 15 are not listed: {count:,}.")
        self._tell(str(WARNING))

    def _tell(self, line: str) -> None:
        self.stderr.write(line, style_func=str)  # not in an error's red


def _cells(evaluation: Evaluation | None) -> list[str | None]:
    if evaluation is None or evaluation.saving is None:
        return [None] * len(HEADER[1:])
    kwh, *expected = astuple(evaluation.saving)
    return [f"{each:.3f}" for each in (*expected, kwh)]


def _note(meter: int | None, found: ListEvaluation) -> str:
    """Return why a meter has no figures or is not in the total, or nothing."""
    if meter is None:
        return "No figures, as the utility has no such meter"
    if meter in found.after_end:
        return "No figures, as the change is after the last day that counts"
    if meter in found.barred:
        return "No figures, as the household has withdrawn or was erased"
    if meter in found.too_long_ago:
        return "No figures, as the change is over three years before the end"
    if meter in found.implausible:
        return "Not in the total, as the readings are implausible or excluded"
    evaluation = found.evaluations[meter]
    return "" if evaluation.saving else f"No figures, with {LACKS[evaluation.verdict]}"
