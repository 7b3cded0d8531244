"""Reports as sheets to print, and as rows for a mail merge."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from audits.reports.report import TIPS, Report
from households.models import Study
from meters.invitations.qr import QrCode, qr_code
from modeling.methods.baseline.results import EndUse

# A report that is longer than each of these is set in smaller type, to stay on its sheet.
TYPE_SIZES = {"large": 950, "medium": 1280, "small": 1620}

_shared_qr_code = lru_cache(maxsize=1)(qr_code)


@dataclass(frozen=True)
class Sheet:
    """A report with the link that it ends on: a join link, or else the portal's."""

    study: Study
    report: Report
    link: str
    meter: str = ""  # on a sheet that goes by post
    code: str = ""  # unless the meter's household has an account

    @property
    def qr(self) -> QrCode:
        return qr_code(self.link) if self.code else _shared_qr_code(self.link)

    @property
    def type_size(self) -> str:
        around = 2 * len(self.study.name) + len(self.meter) + len(self.study.contact) // 2
        length = self.report.length + around
        return next((size for size, most in TYPE_SIZES.items() if length <= most), "smallest")


def merge_rows(sheets: Iterable[Sheet]) -> Iterator[list[object]]:
    """Yield a header, and each sheet's words and figures."""
    tip_columns = [
        f"tip_{n + 1}_{each}" for n in range(TIPS) for each in ("title", "text", "saving")
    ]
    yield [
        *["meter", "code", "link", "month", "dates", "kwh", "headline", "praise", "remark"],
        *["compared_kwh", "average_kwh", "efficient_kwh", "comparison_note", "why", "where"],
        *[*(f"{end_use}_kwh" for end_use in EndUse), "other_kwh", *tip_columns],
        *["why_note", "where_note", "similar_kwh", "language"],
    ]
    for sheet in sheets:
        report, lead = sheet.report, sheet.report.lead
        parts = {part.end_use: part.kwh for part in report.parts}
        tips = list(chain.from_iterable((tip.title, tip.text, tip.saving) for tip in report.tips))
        compared = None if lead.average_kwh is None else lead.bars[0].kwh
        yield [
            *[sheet.meter, sheet.code, sheet.link, f"{report.month:%Y-%m}", report.dates],
            *[report.kwh, lead.headline, lead.praise, lead.remark, compared, lead.average_kwh],
            *[lead.efficient_kwh, lead.note, report.why, report.where],
            *map(parts.get, [*EndUse, None]),
            *[*tips, *[None] * (len(tip_columns) - len(tips))],
            *[report.why_note, " ".join(report.where_notes), lead.similar_kwh, report.language],
        ]
