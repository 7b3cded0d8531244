"""Why a home's use changed, in the words and rounded figures of its card."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils.functional import cached_property
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from audits.summary.wording import dates, during, number, whole
from common.formatting import written
from common.period import Period
from common.waterfall import WaterfallStep, waterfall
from modeling.methods.baseline.hours import TimeOfDay
from modeling.methods.baseline.results import Change

SMALL_SHARE = 0.03
MOSTLY = 0.5
SMALLEST_GAP = 0.1  # of a day


@dataclass(frozen=True)
class Reason:
    step: WaterfallStep
    mostly: str  # the sentence for when it is the main one; empty if it cannot be


@dataclass(frozen=True)
class WhyItChanged:
    change: Change
    period: Period  # the later one
    has_weather: bool
    is_net_metered: bool

    @cached_property
    def earlier(self) -> str:
        return dates(self.change.earlier)

    @property
    def later(self) -> Period:
        """Return the days that were compared, which leave out a last one that has barely begun."""
        earlier, period = self.change.earlier, self.period
        is_cut = earlier != Period.month_of(earlier.start) and len(earlier) < len(period)
        return Period(period.start, period.start + timedelta(len(earlier))) if is_cut else period

    @cached_property
    def total(self) -> int:
        return whole(self.change.kwh) - whole(self.change.earlier_kwh)

    @property
    def has_gaps(self) -> bool:
        """Say whether missing readings make some of the difference between the totals."""
        return self._gaps is not None

    @property
    def steps(self) -> list[WaterfallStep]:
        """Return the way from the earlier total to the later one, in whole kWh that add up."""
        name = _("%(dates)s, as measured") if self.has_gaps else "%(dates)s"
        earlier, later = (
            name % {"dates": capfirst(dates(each))} for each in (self.change.earlier, self.later)
        )
        return waterfall(
            [
                WaterfallStep(earlier, whole(self.change.earlier_kwh), is_total=True),
                *(reason.step for reason in self._reasons),
                WaterfallStep(later, whole(self.change.kwh), is_total=True),
            ]
        )

    @cached_property
    def sentence(self) -> str:
        """Return the verdict, with the home's own change unless that went the other way."""
        is_against = self._difference * self.change.own < 0
        return self.verdict if is_against else f"{self.verdict} {self._when}".strip()

    @property
    def is_rising(self) -> bool:
        """Say whether a rise of the home's own has begun, and is not over."""
        timing = self.change.timing
        return bool(timing and timing.since and not timing.until and self.change.own > 0)

    @cached_property
    def verdict(self) -> str:
        """Return how much it changed, and the main reason if there is one."""
        size, difference = self._size_by_day if self.has_gaps else self._size, self._difference
        if self._is_small:
            return size
        reasons = [each for each in self._reasons if each not in self._set_aside]
        main = max(reasons, key=lambda reason: reason.step.kwh / difference)
        # One that is far larger than the change has been cancelled by another, and explains little.
        is_main = MOSTLY <= main.step.kwh / difference <= 1 / MOSTLY
        return f"{size} {main.mostly}".strip() if is_main else size

    @property
    def outside(self) -> list[WaterfallStep]:
        """Return the steps that the home did not choose, for the audit's card."""
        return [reason.step for reason in (self._weather, self._others) if reason]

    @cached_property
    def missing(self) -> list[str]:
        """Return what could not be told apart, and why."""
        missing = []
        if self.change.by_weather is None and not self.has_weather:
            missing.append(
                _("This study has no weather records, so the weather is not shown apart.")
            )
        elif self.change.by_weather is None:
            missing.append(_("We can't tell yet how much of this goes with the weather."))
        if self.change.by_others is None:
            missing.append(
                _("We need more homes' readings for these dates to say what all homes did.")
            )
        return missing

    @property
    def _set_aside(self) -> list[Reason]:
        """Return the reasons that the verdict leaves out, since with gaps it goes by the day."""
        return list(filter(None, [self._days, self._gaps])) if self.has_gaps else []

    @cached_property
    def _difference(self) -> int:
        return self.total - sum(each.step.kwh for each in self._set_aside)

    @property
    def _earlier_kwh(self) -> float:
        """Return the earlier use that `_difference` is from."""
        return self.change.earlier_kwh + self.total - self._difference

    @property
    def _is_small(self) -> bool:
        return abs(self._difference) <= SMALL_SHARE * max(self._earlier_kwh, 0)

    @property
    def _size(self) -> str:
        if self._is_small:
            # Translators: "during" is a period with its preposition, such as "in March 2026".
            words = _("You used about as much as %(during)s.")
        elif self.total > 0:
            words = _("You used %(kwh)s kWh more than %(during)s.")
        else:
            words = _("You used %(kwh)s kWh less than %(during)s.")
        return words % {"kwh": number(abs(self.total)), "during": during(self.change.earlier)}

    @property
    def _size_by_day(self) -> str:
        if self._is_small:
            words = _("On days with readings, you used about as much as %(during)s.")
        elif self._difference > 0:
            words = _("On days with readings, you used %(percent)s%% more than %(during)s.")
        else:
            words = _("On days with readings, you used %(percent)s%% less than %(during)s.")
        percent = number(100 * abs(self._difference) / max(self._earlier_kwh, 1))
        size = words % {"percent": percent, "during": during(self.change.earlier)}
        return " ".join([_("Some readings are missing."), size])

    @cached_property
    def _reasons(self) -> list[Reason]:
        known = list(filter(None, [self._days, self._gaps, self._weather, self._others]))
        own = self._own(self.total - sum(reason.step.kwh for reason in known))
        return [*known, own]

    @cached_property
    def _more_calendar_days(self) -> int:
        """Return how much longer the later period is, whether or not its days have readings."""
        earlier, month = self.change.earlier, Period.month_of(self.period.start)
        if earlier != Period.month_of(earlier.start):  # it was cut where the readings end
            return 0
        reached = (self.period.end - month.start).days
        return (reached if reached >= len(earlier) else len(month)) - len(earlier)

    @cached_property
    def _by_calendar(self) -> int:
        change, days = self.change, self._more_calendar_days
        if change.more_days not in (0, days):
            return round(change.by_days * days / change.more_days)
        daily = change.earlier_kwh / len(change.earlier)
        is_all = days and abs(change.by_days - days * daily) <= max(SMALLEST_GAP * daily, 1)
        return round(change.by_days if is_all else days * daily)

    @cached_property
    def _gaps(self) -> Reason | None:
        if not (kwh := round(self.change.by_days) - self._by_calendar):
            return None
        if kwh < 0:
            about = _("Use that was not measured, and is no saving.")
        else:
            about = _("Use that was not measured %(during)s.") % {
                "during": during(self.change.earlier)
            }
        return Reason(WaterfallStep(_("Gaps in the readings"), kwh, about=about), "")

    @cached_property
    def _days(self) -> Reason | None:
        days = self._more_calendar_days
        if not self._by_calendar:
            return None
        if days > 0:
            label = ngettext("%(days)s more day", "%(days)s more days", days)
        else:
            label = ngettext("%(days)s day fewer", "%(days)s days fewer", -days)
        step = WaterfallStep(label % {"days": abs(days)}, self._by_calendar)
        return Reason(step, _("That is mostly the number of days."))

    @cached_property
    def _weather(self) -> Reason | None:
        kwh, warmer = self.change.by_weather, self.change.warmer_c or 0
        if kwh is None:
            return None
        degrees = {"degrees": number(abs(warmer))}
        if not round(warmer):
            about = _("It was about as warm.")
        elif warmer > 0:
            about = _("It was %(degrees)s °C warmer.") % degrees
        else:
            about = _("It was %(degrees)s °C colder.") % degrees
        if kwh == 0 and round(warmer):
            about += " " + _("That hardly shows in your use.")
        label = _("Weather and sunshine") if self.is_net_metered else _("The weather")
        step = WaterfallStep(label, round(kwh), about=about)
        return Reason(step, _("That goes mostly with the weather."))

    @cached_property
    def _others(self) -> Reason | None:
        kwh, percent = self.change.by_others, round(self.change.others_percent or 0)
        if kwh is None:
            return None
        if not percent:
            about = _("They used about as much.")
        elif percent > 0:
            about = _("They used %(percent)s%% more.") % {"percent": percent}
        else:
            about = _("They used %(percent)s%% less.") % {"percent": -percent}
        if self.change.by_weather is not None:
            about += " " + _("That is apart from the weather.")
        step = WaterfallStep(_("What all homes did"), round(kwh), about=about)
        if kwh > 0:
            return Reason(step, _("Homes in general used more too."))
        return Reason(step, _("Homes in general used less too."))

    def _own(self, kwh: int) -> Reason:
        """Return what is left. It is called the home's own only if the weather is allowed for."""
        is_own = bool(self.outside)
        label = _("Changes in your home") if is_own else _("Your home and the season")
        if self.change.timing is None:
            about = _("Too small to tell from your usual ups and downs.") if kwh else ""
            return Reason(WaterfallStep(label, kwh, about=about), "")
        mostly = _("Most of that came from your home itself.") if is_own else ""
        return Reason(WaterfallStep(label, kwh, about=self._when), mostly)

    @cached_property
    def _when(self) -> str:
        """Return when the home's own change began and in which hours, or an empty string."""
        timing, is_higher = self.change.timing, self.change.own > 0
        if timing is None or not (timing.since or timing.time_of_day):
            return ""
        if timing.until:
            # Translators: in these clauses, a day is "Monday 3 March" or "3 March 2026".
            higher = _("Your use was higher from about %(first)s to %(last)s")
            lower = _("Your use was lower from about %(first)s to %(last)s")
        elif timing.since:
            higher = _("Your use has been higher since about %(first)s")
            lower = _("Your use has been lower since about %(first)s")
        else:
            higher, lower = _("Your use was higher"), _("Your use was lower")
        sentence = {
            # Translators: the change is a clause such as "Your use was higher".
            None: _("%(change)s."),
            TimeOfDay.NIGHT: _("%(change)s, mostly at night."),
            TimeOfDay.MORNING: _("%(change)s, mostly in the morning."),
            TimeOfDay.AFTERNOON: _("%(change)s, mostly in the afternoon."),
            TimeOfDay.EVENING: _("%(change)s, mostly in the evening."),
            TimeOfDay.ALL_DAY: _("%(change)s, by day and by night."),
        }[timing.time_of_day]
        is_recent = timing.since and (self.period.start - timing.since).days <= 31
        ends = {"first": timing.since, "last": timing.until}
        days = {
            name: written(day, "l j F" if is_recent else "j F Y")
            for name, day in ends.items()
            if day
        }
        return sentence % {"change": (higher if is_higher else lower) % days}
