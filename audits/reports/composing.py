"""Putting a month's cards and a home's tips together as its report."""

from django.utils.translation import gettext as _

from audits.reports.lead import MonthStanding
from audits.reports.report import TIPS, Report, ReportTip
from audits.tips.advice import Advice
from audits.tips.ranking import best_of
from common.formatting import active_language


def compose(standing: MonthStanding, ranked: list[Advice], *, credits_weather: bool) -> Report:
    """Return the report in the active language, with the usage page's words and figures."""
    where, why = standing.cards.where, standing.cards.why
    too_soon = _(
        "We can tell once your readings cover the same days of the month before, or of last year."
    )
    return Report(
        standing.use.month.start,
        where.dates,
        where.kwh,
        standing.lead,
        why=why.verdict if why else too_soon,
        steps=why.steps if why and (why.change.kwh or why.change.earlier_kwh) else [],
        why_note=" ".join(why.missing) if why else "",
        where=where.sentence or where.why_no_parts,
        parts=where.rows,
        where_notes=where.notes,
        tips=list(map(_tip, best_of(ranked, TIPS))),
        credits_weather=credits_weather,
        language=active_language(),
    )


def _tip(advice: Advice) -> ReportTip:
    worded = advice.tip.worded
    return ReportTip(advice.tip.get_kind_display(), worded.title, worded.text, advice.saving)
