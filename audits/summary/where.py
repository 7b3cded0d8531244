"""Where a home's electricity went, in the words and rounded figures of its card."""

from dataclasses import dataclass, replace

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from audits.summary.wording import dates, roughly, whole
from modeling.baselines.appliances import Appliance, Said
from modeling.methods.baseline.hours import HOURS, TIMES_OF_DAY, TimeOfDay
from modeling.methods.baseline.results import Breakdown, EndUse, Part

SMALLEST_SHARE = 0.015
LARGE_SHARE = 0.3
NOTABLE_SHARE = 0.15
WIDEST_RANGE = 0.25  # of the total; a wider one for what is always on tells nothing


@dataclass(frozen=True)
class Row:
    label: str
    about: str
    kwh: int
    percent: int
    end_use: EndUse | None = None  # None for the rest


@dataclass(frozen=True)
class WhereItWent:
    """A breakdown, less whatever the household has said that it lacks."""

    found: Breakdown
    said: Said
    has_weather: bool
    is_net_metered: bool

    @cached_property
    def breakdown(self) -> Breakdown:
        return self.said.allow(self.found)

    @cached_property
    def dates(self) -> str:
        return dates(self.found.period)

    @property
    def kwh(self) -> int:
        return whole(self.found.kwh)

    @cached_property
    def rows(self) -> list[Row]:
        """Return the parts from the largest, and then the rest. They add up in kWh and percent."""
        rows = [
            Row(
                *self._describe(end_use, part),
                kwh=int(part.kwh + 0.5),
                percent=int(100 * part.kwh / self.found.kwh + 0.5),
                end_use=end_use,
            )
            for end_use, part in self.breakdown.parts.items()
            if part.kwh and part.kwh >= max(1, SMALLEST_SHARE * self.found.kwh)
        ]
        rows.sort(key=lambda row: -row.kwh)
        if not rows:
            return []
        kwh, percent = self.kwh - sum(r.kwh for r in rows), 100 - sum(r.percent for r in rows)
        if min(kwh, percent) <= 0:  # nothing is left, and rounding may have overdrawn it
            first = rows[0]
            return [replace(first, kwh=first.kwh + kwh, percent=first.percent + percent), *rows[1:]]
        return [*rows, Row(_("Everything else"), self._about_the_rest(), kwh, percent)]

    @property
    def has_heating(self) -> bool:
        return any(row.end_use == EndUse.HEATING for row in self.rows)

    @property
    def _is_heating_untold(self) -> bool:
        is_denied = self.said.lacks(Appliance.ELECTRIC_HEATING)
        return self.found.kwh_of(EndUse.HEATING) is None and not is_denied

    @property
    def _heats(self) -> bool:
        return Appliance.ELECTRIC_HEATING in self.said.has

    @cached_property
    def sets_it_apart(self) -> str:
        """Return a reason for using more than the average home, or an empty string."""
        large = {row.end_use for row in self.rows if row.percent >= 100 * LARGE_SHARE}
        if EndUse.HEATING in large:
            return _("Much of your use is heating, and many homes don't heat with electricity.")
        if EndUse.COOLING in large:
            return _("Much of your use is cooling, which not every home has.")
        if self._is_heating_untold and self._heats:
            return _("You heat with electricity, which matters most in cold weeks.")
        if EndUse.BLOCK in large:
            return _("Much of your use comes in one regular block, which not every home has.")
        return ""

    @cached_property
    def sentence(self) -> str:
        """Return the one thing to know, or an empty string."""
        if not self.rows:
            return self._without_parts()
        largest = self.rows[0]
        if denied := [each for each, kwh in self._denied.items() if kwh > largest.kwh]:
            return self._came_with_the_weather(denied[0])
        words = {
            EndUse.ALWAYS_ON: _("What is always on took %(percent)s%% of your electricity."),
            EndUse.HEATING: _("Heating took about %(percent)s%% of your electricity."),
            EndUse.COOLING: _("Cooling took about %(percent)s%% of your electricity."),
            EndUse.BLOCK: _(
                "A regular block from %(start)s to %(end)s took %(percent)s%% of your electricity."
            ),
        }
        figures = {"percent": largest.percent} | self._block_hours
        sentence = words[largest.end_use or EndUse.BLOCK] % figures
        if self._is_heating_untold and self._heats and largest.end_use == EndUse.ALWAYS_ON:
            return " ".join([sentence, _("Your heating is in the rest.")])
        return sentence

    @property
    def has_findings(self) -> bool:
        return bool(self.rows or self.sentence)

    @property
    def why_no_parts(self) -> str:
        """Return what is true of a period that has neither rows nor a sentence."""
        if not self.kwh:
            return _("Your readings show next to no use.")
        if self.found.kwh_of(EndUse.ALWAYS_ON) is None:
            return _("The readings for these dates are not detailed enough to tell.")
        return _(
            "Next to nothing was always on, and no other large use stood out. It went on such "
            "things as cooking, washing, lights and screens."
        )

    @property
    def about_gaps(self) -> str:
        if not (days := self.found.missing_days):
            return ""
        return ngettext(
            "This leaves out %(days)s day without readings.",
            "This leaves out %(days)s days without readings.",
            days,
        ) % {"days": days}

    @cached_property
    def notes(self) -> list[str]:
        """Return what is known of the rest, and what more the home's data would tell."""
        notes = [self._range_of(*each) for each in self.breakdown.parts.items()]
        notes += map(self._came_with_the_weather, self._denied)
        if self.is_net_metered:
            notes.append(
                _("This is what you took from the grid, without what your panels covered.")
            )
        return [note for note in (*notes, self.about_gaps, self._what_would_help()) if note]

    def _about_the_rest(self) -> str:
        if not self._is_heating_untold:
            return _("Such as cooking, washing, lights and screens.")
        if self._heats:
            return _("Your heating, as well as cooking, washing, lights and screens.")
        return _("Such as cooking, washing, lights and screens, and whatever cold days add.")

    def _describe(self, end_use: EndUse, part: Part) -> tuple[str, str]:
        figures = {"low": roughly(part.low), "high": roughly(part.high)}
        match end_use:
            case EndUse.ALWAYS_ON:
                return _("Always on"), _("What runs day and night, or waits on standby.")
            case EndUse.HEATING:
                about = _("The extra on cold days, probably %(low)s to %(high)s kWh.")
                return _("Heating"), about % figures
            case EndUse.COOLING:
                about = _("The extra on hot days, probably %(low)s to %(high)s kWh.")
                return _("Cooling"), about % figures
            case EndUse.BLOCK:
                label = _("Night block") if self._is_at_night else _("Regular block")
                when = _("Mostly from %(start)s to %(end)s.") % self._block_hours
                return label, f"{when} {self._behind_the_block()}"

    @property
    def _block_hours(self) -> dict[str, str]:
        start, end = self.found.block_hours or (0, 0)
        return {"start": f"{start:02}:00", "end": f"{end:02}:00"}

    @property
    def _is_at_night(self) -> bool:
        start, end = self.found.block_hours or (0, 0)
        middle = (start + (end - start) % HOURS // 2) % HOURS
        return middle in TIMES_OF_DAY[TimeOfDay.NIGHT]

    def _behind_the_block(self) -> str:
        """Name an appliance only if the household has said that it has one."""
        has_car = Appliance.ELECTRIC_CAR in self.said.has
        has_tank = Appliance.ELECTRIC_WATER_HEATER in self.said.has
        if has_car and has_tank:
            return _("It may be your car or your water heater.")
        if has_car or has_tank:
            return _("It may be your car.") if has_car else _("It may be your water heater.")
        return _("Something large runs on a timer, or charges.")

    def _without_parts(self) -> str:
        if self._denied:
            return self._came_with_the_weather(next(iter(self._denied)))
        always_on = self.breakdown.parts.get(EndUse.ALWAYS_ON)
        if not (
            always_on and always_on.kwh is None and self.kwh and always_on.low
        ) or self._is_vague(always_on):
            return ""
        low, high = (
            5 * round(20 * each / self.found.kwh) for each in (always_on.low, always_on.high)
        )
        words = _("What is always on probably took %(low)s%% to %(high)s%% of your electricity.")
        return words % {"low": max(low, 5), "high": max(high, 10)}

    def _is_vague(self, part: Part) -> bool:
        return part.high - part.low > WIDEST_RANGE * self.found.kwh

    def _range_of(self, end_use: EndUse, part: Part) -> str:
        """Return what can be said of a part that has no row of its own."""
        if part.kwh is not None or part.high < 1 or end_use == EndUse.BLOCK:
            return ""
        if end_use == EndUse.ALWAYS_ON and self._is_vague(part):
            return ""
        if part.low < 1:
            words = _("%(part)s: at most %(high)s kWh.")
        elif part.high > self.found.kwh - 1:
            words = _("%(part)s: at least %(low)s kWh.")
        else:
            words = _("%(part)s: probably %(low)s to %(high)s kWh.")
        name = self._describe(end_use, part)[0]
        if self.rows:
            name = _("%(part)s, within everything else") % {"part": name}
        return words % {"part": name, "low": roughly(part.low), "high": roughly(part.high)}

    @cached_property
    def _denied(self) -> dict[EndUse, float]:
        """Return the kWh of each large part whose appliance the household says it lacks."""
        return {
            end_use: part.kwh
            for end_use, part in self.found.parts.items()
            if end_use not in self.breakdown.parts
            and part.kwh
            and part.kwh >= max(1, NOTABLE_SHARE * self.kwh)
        }

    def _came_with_the_weather(self, end_use: EndUse) -> str:
        if end_use == EndUse.HEATING:
            words = _("About %(kwh)s kWh came with cold days, which is worth a look.")
        else:
            words = _("About %(kwh)s kWh came with hot days, which is worth a look.")
        return words % {"kwh": roughly(self._denied[end_use])}

    def _what_would_help(self) -> str:
        if self._is_heating_untold and not self.has_weather:
            return _("This study has no weather records, so we can't tell what cold or heat adds.")
        if self.found.kwh_of(EndUse.HEATING) == 0 and self._heats:
            return _("Your heating is too small a part to show by itself.")
        if self.found.kwh_of(EndUse.ALWAYS_ON) is None:
            return _("Readings by the hour would show more.")
        if self._is_heating_untold:
            return _("Your readings don't yet show how much cold days add.")
        return ""
