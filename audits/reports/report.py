"""A home report in its final words and figures, as the sheet, the email and the table show it."""

from dataclasses import dataclass, field
from datetime import date

from cattrs.preconf.json import make_converter
from django_stubs_ext import StrOrPromise

from audits.summary.where import Row
from common.waterfall import WaterfallStep

TIPS = 2

converter = make_converter()
converter.register_structure_hook_func(lambda kind: kind == StrOrPromise, lambda text, _: text)


@dataclass(frozen=True)
class Bar:
    label: str
    kwh: int
    is_own: bool = False


@dataclass(frozen=True)
class Lead:
    """The top of a report: the one thing to know, and the bars that show it."""

    headline: str
    title: str  # of the bars
    bars: list[Bar]
    remark: str = ""
    praise: str = ""
    note: str = ""  # on whom the home is compared with, and how
    average_kwh: int | None = None  # of all homes
    efficient_kwh: int | None = None
    similar_kwh: int | None = None

    @property
    def widths(self) -> list[tuple[Bar, float]]:
        """Return each bar with its length in percent of the longest."""
        longest = max((bar.kwh for bar in self.bars), default=0) or 1
        return [(bar, 100 * bar.kwh / longest) for bar in self.bars]


@dataclass(frozen=True)
class ReportTip:
    kind: str
    title: str
    text: str
    saving: str


@dataclass(frozen=True)
class Report:
    """One home's month. A prepared mailing stores these for a day."""

    month: date  # its first day
    dates: str  # that have readings
    kwh: int  # as measured
    lead: Lead
    why: str
    steps: list[WaterfallStep]
    where: str
    parts: list[Row]
    tips: list[ReportTip]
    why_note: str = ""
    where_notes: list[str] = field(default_factory=list)
    credits_weather: bool = False
    language: str = "en"

    @property
    def length(self) -> int:
        """Estimate how many characters tall its left or right half is, to choose a type size."""
        lead, row = self.lead, 70
        top = max(2 * len(lead.headline) + len(lead.remark), row * len(lead.bars) + len(lead.note))
        why = len(self.why + self.why_note) + sum(row + len(step.about) for step in self.steps)
        where = len("".join([self.where, *self.where_notes]))
        where += sum(row + len(part.about) for part in self.parts)
        tips = (len(tip.title + tip.text + tip.saving) for tip in self.tips)
        return top + max(why, where) + max(tips, default=0)
