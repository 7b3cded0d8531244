"""The `conjoint_report` command."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from audits.experiments.choices_file import read_choices
from common.tables.errors import quote
from common.tables.sources import Source
from households.management.base import FileCommand
from modeling.methods.feedback.conjoint import Choices, analyse
from modeling.methods.feedback.results import Conjoint, Estimate, Gap, Level

FEW_PEOPLE = 30
GAPS = {
    Gap.CONSTANT: "has only one level, so there is nothing to compare.",
    Gap.CONFOUNDED: "changes only together with other attributes, so some figures are left out.",
    Gap.SEPARATED: "has no odds ratios, since some of its options were always or never chosen.",
    Gap.NO_SPREAD: "lacks errors, since a level rests on one respondent or all chose alike.",
}
HEADER = ["attribute", "level", "effect", "se", "odds_ratio", "odds_ratio_low", "odds_ratio_high"]


class Command(FileCommand):
    help = "Score the choices of a conjoint that was run here or elsewhere."
    requires_migrations_checks = False  # it reads nothing but its file
    flag_for = FileCommand.flag_for | dict.fromkeys(
        ["too_many_levels_of_one", "level_missing"], "--ignore COLUMN for one that is no attribute"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "choices", metavar="CHOICES", type=Path, help="a table of respondent,chosen,attributes"
        )
        parser.add_argument(
            "--ignore",
            metavar="COLUMN",
            action="append",
            default=[],
            help="a column that is no attribute; may be repeated",
        )
        parser.add_argument(
            "--sort-levels",
            action="store_true",
            help="Compare with each attribute's lowest level, and not its first in the file.",
        )
        parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
        self.add_encoding_option(parser)

    def handle(self, *, choices: Path, ignore: list[str], **options: Any) -> None:
        source = Source.at(choices, encoding=options["encoding"])
        with self.progress("Scoring") as progress:
            read = read_choices(source, ignored=ignore, sorts_levels=options["sort_levels"])
            progress(0.2)
            found = analyse(read)
        self._report_lone_levels(read)
        self._report_gaps(found)
        rows = [_row(level) for level in found.levels]
        if read.attributes.isna().any(axis=None):
            rows.append(_row(Level("neither", "neither", None, found.neither, is_leading=False)))
            if found.neither is None:
                self.stderr.write("These choices give no odds ratio for “neither”.")
        self.report(rows, _as_table(rows), as_json=options["json"])

    def _report_lone_levels(self, choices: Choices) -> None:
        """Name any level that is in only one row, as a slip of the hand would be."""
        for attribute, levels in choices.attributes.items():
            for row, level in levels.dropna().drop_duplicates(keep=False).head(3).items():
                self.stderr.write(f"{quote(str(attribute))} is {quote(level)} only in row {row}.")

    def _report_gaps(self, found: Conjoint) -> None:
        if found.people < FEW_PEOPLE:
            self.stderr.write(
                f"Respondents: {found.people}. With under {FEW_PEOPLE}, errors are often too small."
            )
        gaps = dict.fromkeys((each.attribute, each.gap) for each in found.levels if each.gap)
        for attribute, gap in gaps:
            self.stderr.write(f"{quote(attribute)} {GAPS[gap]}")


def _row(level: Level) -> dict[str, str | float | None]:
    effect = [_part(level.effect, name) for name in ("value", "se")]
    odds_ratio = [_part(level.odds_ratio, name) for name in ("value", "low", "high")]
    return dict(zip(HEADER, [level.attribute, level.name, *effect, *odds_ratio], strict=True))


def _part(estimate: Estimate | None, name: str) -> float | None:
    return getattr(estimate, name) if estimate else None


def _as_table(rows: list[dict[str, str | float | None]]) -> str:
    lines = [HEADER, *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    layout = "  ".join(f"{{:{'<' if n < 2 else '>'}{width}}}" for n, width in enumerate(widths))
    return "\n".join(layout.format(*line) for line in lines)


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else repr(value)
    return "-" if value is None else f"{value:z.4f}"
