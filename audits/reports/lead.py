"""The top of a report. It praises low use, and leads with no comparison where use is high."""

from dataclasses import dataclass

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from audits.comparison.similar_homes import SimilarHomes
from audits.comparison.standing import Difference
from audits.comparison.wording import verdict
from audits.models import PeerFigures
from audits.reports.report import Bar, Lead
from audits.reports.use import MonthUse
from audits.summary.cards import MonthCards
from audits.summary.wording import dates, during, number, whole
from common.period import Period
from common.privacy_gate import MIN_HOMES

LONGEST_ANSWERS = 200  # in characters


@dataclass(frozen=True)
class MonthStanding:
    """A home's month, with the other homes' figures if there are any."""

    cards: MonthCards
    use: MonthUse
    peers: PeerFigures | None
    similar: SimilarHomes | None = None
    has_alert: bool = False

    @property
    def lead(self) -> Lead:
        if self.use.export_kwh is not None:
            return self._with_panels(self.use.export_kwh)
        if self.peers and self.use.kwh is not None and self.use.is_plausible:
            return self._compared(self.use.kwh, self.peers)
        return self._alone()

    def _compared(self, kwh: int, peers: PeerFigures) -> Lead:
        from_average, similar = Difference.of(kwh, peers.average), self.similar
        difference = similar.difference if similar else from_average
        headline = verdict(difference, is_from_similar=similar is not None)
        bars = [Bar(_("Your home"), kwh, is_own=True)]
        bars += [Bar(_("Homes like yours"), round(similar.average))] if similar else []
        average, efficient = round(peers.average), round(peers.efficient)
        bars += [Bar(_("Average home"), average), Bar(_("Efficient homes"), efficient)]
        praise, remark = "", self._total
        if difference.is_less and not self._is_rising:
            is_efficient = kwh <= efficient and from_average.is_less
            excellent = _("Excellent. Yours is one of the efficient homes.")
            praise = excellent if is_efficient else _("Well done. Keep it up.")
        if not (difference.is_less or difference.is_small):
            reason = "" if similar else self.cards.where.sets_it_apart
            reason = reason or _("Homes differ in size, heating and who lives there.")
            headline, remark = self._total, f"{headline}. {reason}"
        else:
            remark += "."
        title = _kwh_during(self.use.month)
        if over := self.use.averaged_over:
            title = _("kWh in an average 30 days, %(dates)s") % {"dates": dates(over)}
        note = " ".join(filter(None, [*self._whom(peers), self._how]))
        alike = round(similar.average) if similar else None
        return Lead(headline, title, bars, remark, praise, note, average, efficient, alike)

    def _with_panels(self, export_kwh: int) -> Lead:
        kwh = self.cards.where.kwh
        headline = _("You took %(taken)s kWh from the grid, and sent %(sent)s kWh back")
        return Lead(
            headline % {"taken": number(kwh), "sent": number(export_kwh)},
            _kwh_during(self.cards.where.found.period),
            [Bar(_("From the grid"), kwh, is_own=True), Bar(_("Sent to the grid"), export_kwh)],
            _(
                "The electricity that you make and use yourself never passes your meter. Your "
                "home uses more than this, so we don't rank it against others."
            ),
            note=self.cards.where.about_gaps or self._about_bills,
        )

    def _alone(self) -> Lead:
        """Set the month beside the home's own earlier ones, and say why not beside others."""
        if not self.use.is_plausible:
            why = _("These readings are unusual for a home, so we don't compare them with others.")
        elif self.use.kwh is None:
            why = _("We compare your home with others once we have nearly all of a month.")
        else:
            why = _(
                "To keep every home private, we compare only once at least %(min_homes)s homes "
                "have readings for the same dates."
            ) % {"min_homes": MIN_HOMES}
        where, earlier = self.cards.where, (self.cards.from_last_month, self.cards.from_last_year)
        if (filled := self._filled_kwh) is None:
            bars = [Bar(where.dates, where.kwh, is_own=True)]
        else:
            bars = [Bar(dates(self.use.month), filled, is_own=True)]
        # Beside a month with more readings, a gap would look like a saving.
        alike = (each for each in earlier if each and not each.has_gaps)
        bars += [Bar(each.earlier, whole(each.change.earlier_kwh)) for each in alike]
        return Lead(self._total, _("Your home, in kWh"), bars, why, note=self._how)

    @property
    def _filled_kwh(self) -> int | None:
        """Return the month's use with its small gaps filled in, if it has any."""
        is_filled = not self.use.averaged_over and self.use.kwh != self.cards.where.kwh
        return self.use.kwh if is_filled else None

    @property
    def _total(self) -> str:
        where = self.cards.where
        # Translators: here and in the next two, during is such as "in March 2026".
        about = _("You used about %(kwh)s kWh %(during)s")
        if (filled := self._filled_kwh) is not None:
            return about % {"kwh": number(filled), "during": during(self.use.month)}
        if where.found.missing_days:
            words = _("Your readings have gaps, and show %(kwh)s kWh %(during)s")
        elif where.found.from_bills:
            words = about
        else:
            words = _("You used %(kwh)s kWh %(during)s")
        return words % {"kwh": number(where.kwh), "during": during(where.found.period)}

    @property
    def _is_rising(self) -> bool:
        return self.has_alert or bool(self.cards.why and self.cards.why.is_rising)

    def _whom(self, peers: PeerFigures) -> list[str]:
        everyone = _(
            "The average is of %(homes)s or more homes in the study, of all kinds and sizes. "
            "The efficient ones are the fifth that used about %(efficient)s kWh or less."
        ) % {"homes": number(peers.homes), "efficient": number(peers.efficient)}
        return [_who_is_similar(self.similar), everyone] if self.similar else [everyone]

    @property
    def _how(self) -> str:
        if self._filled_kwh is None:
            return self._about_bills
        words = _("Your total includes an estimate for gaps. The readings alone show %(kwh)s kWh.")
        return words % {"kwh": number(self.cards.where.kwh)}

    @property
    def _about_bills(self) -> str:
        spread = _("Use from bills or meter readings is spread evenly over its days.")
        return spread if self.cards.where.found.from_bills else ""


def _kwh_during(period: Period) -> str:
    # Translators: during is such as "in March 2026".
    return _("kWh %(during)s") % {"during": during(period)}


def _who_is_similar(similar: SimilarHomes) -> str:
    words = {
        True: _("Homes like yours are the %(homes)s or more whose meters also show heating."),
        False: _(
            "Homes like yours are the %(homes)s or more whose meters also show little or no "
            "heating."
        ),
        None: _("Homes like yours are the %(homes)s or more that also answered:"),
    }[similar.shows_heating] % {"homes": number(similar.homes)}
    if not similar.answers:
        return words
    answers = "; ".join(f"{each.worded.text} {answer}" for each, answer in similar.answers)
    return f"{words} {Truncator(f'{answers}.').chars(LONGEST_ANSWERS)}"
