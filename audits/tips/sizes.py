"""How many kWh a year a home spends on each thing that a tip can act on.

The meter shows heating, cooling, the base load and a regular block. Anything else is given a
typical size, and never more than the part that holds it. docs/tips.md names the sources.
"""

from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto

from django.utils.functional import cached_property

from audits.models import Subject
from audits.tips.ranges import Range
from audits.tips.seasons import Coverage, coverage_of
from common.period import YEAR_DAYS
from meters.usage.plausibility import MAX_KWH_A_DAY
from modeling.baselines.appliances import NEEDED_FOR, Appliance, Said
from modeling.methods.baseline.results import Breakdown, EndUse, Part

APPLIANCES = {
    Subject.HEATING: Appliance.MAIN_ELECTRIC_HEATING,
    Subject.COOLING: Appliance.AIR_CONDITIONING,
    Subject.HOT_WATER: Appliance.ELECTRIC_WATER_HEATER,
    Subject.SHOWERS: Appliance.ELECTRIC_WATER_HEATER,
    Subject.DRYER: Appliance.ELECTRIC_DRYER,
    Subject.CAR: Appliance.ELECTRIC_CAR,
}

# Typical uses.
SHARE_OF_A_YEAR = {EndUse.HEATING: Range(0.25, 0.46), EndUse.COOLING: Range(0.04, 0.32)}
HOT_WATER_A_PERSON, PEOPLE = Range(1000, 1350), Range(1, 4)
BY_HEAT_PUMP = Range(1 / 3, 1)  # of that, if a heat pump may heat the water
SHOWERS_SHARE = Range(0.37, 0.5)
DRYER_A_LOAD, LOADS_A_WEEK = Range(2, 5), Range(2, 5)
CAR = Range(1060, 2800)
# All the things in a part are together taken to be at least and at most this share of it.
ROOM_IN = {EndUse.BLOCK: Range(0.5, 1), None: Range(0.4, 0.8)}

# What hints at an appliance, where the home has not said.
HINTING_SHARE, HINTING_KWH = 0.2, 1000  # of what follows the weather
HINTING_KWH_A_DAY = 15  # above the base load, in the season
LARGEST_TANK_AND_CAR = (HOT_WATER_A_PERSON * PEOPLE).high + CAR.high
IN_SEASON = 1.1  # times an average day's heating or cooling
MOSTLY = 0.3
SMALLEST_KWH = 50
FEWEST_DAYS = 14


class Method(Enum):
    """How a size was found."""

    MEASURED = auto()
    SHARE = auto()  # a typical share of the home's own use
    TYPICAL = auto()
    UNKNOWN = auto()  # good enough for an order, but not for a figure


class Evidence(IntEnum):
    """How strongly the meter alone says that the home has a subject."""

    NONE = 0
    HINT = 1
    PLAIN = 2


@dataclass(frozen=True, slots=True)
class Size:
    """A subject's kWh a year, if the home has it."""

    kwh: Range
    method: Method
    part: EndUse | None = None  # of the breakdown, which holds it; None is the rest
    evidence: Evidence = Evidence.NONE
    is_of_heaters: bool = False  # measured heating that can only be plug-in heaters


def _usually(kwh: float, part: EndUse | None = None, evidence: Evidence = Evidence.NONE) -> Size:
    return Size(Range(kwh, kwh), Method.UNKNOWN, part, evidence)


# Only to order the tips of a home without readings.
USUAL = {
    Subject.HEATING: _usually(6000),
    Subject.COOLING: _usually(2000),
    Subject.ALWAYS_ON: _usually(1000, EndUse.ALWAYS_ON, Evidence.PLAIN),
    Subject.BLOCK: _usually(0, EndUse.BLOCK),
    Subject.REST: _usually(2000, None, Evidence.PLAIN),
}


def sizes_of(year: Breakdown | None, said: Said, *, is_southern: bool) -> dict[Subject, Size]:
    """Return the size of every subject in a home with this breakdown and these answers."""
    sizes = {subject: Size(kwh, Method.TYPICAL) for subject, kwh in _typical(said).items()}
    if year and 0 < year.kwh <= MAX_KWH_A_DAY * (len(year.period) - year.missing_days):
        coverage = coverage_of(year.period, year.missing_days, is_southern=is_southern)
        sizes = _Meter(said.allow(year), coverage, said).sizes(sizes)
    else:
        sizes |= USUAL
    heating, water = sizes[Subject.HEATING], sizes[Subject.HOT_WATER]
    if heating.method == Method.MEASURED and heating.kwh.high >= SMALLEST_KWH:
        sizes[Subject.HEATING] = replace(heating, is_of_heaters=_has_only_heaters(said))
    return sizes | {Subject.SHOWERS: replace(water, kwh=water.kwh * SHOWERS_SHARE)}


def _has_only_heaters(said: Said) -> bool:
    has_some = Appliance.ELECTRIC_HEATING in said.has and Appliance.HEAT_PUMP not in said.has
    return has_some and said.lacks(Appliance.MAIN_ELECTRIC_HEATING)


def _typical(said: Said) -> dict[Subject, Range]:
    water = HOT_WATER_A_PERSON * said.starters.get("starter_people", PEOPLE)
    if said.has & {Appliance.HEAT_PUMP, Appliance.HEAT_PUMP_WATER_HEATER}:
        water *= BY_HEAT_PUMP
    dryer = DRYER_A_LOAD * said.starters.get("starter_dryer", LOADS_A_WEEK) * (YEAR_DAYS / 7)
    return {Subject.HOT_WATER: water, Subject.DRYER: dryer, Subject.CAR: CAR}


@dataclass(frozen=True)
class _Meter:
    """What a breakdown of some days says about a whole year."""

    found: Breakdown
    coverage: Coverage
    said: Said

    def sizes(self, typical: dict[Subject, Size]) -> dict[Subject, Size]:
        sizes = {
            Subject.HEATING: self._by_weather(EndUse.HEATING),
            Subject.COOLING: self._by_weather(EndUse.COOLING),
            Subject.ALWAYS_ON: self._steady(EndUse.ALWAYS_ON),
            Subject.BLOCK: self._steady(EndUse.BLOCK),
            Subject.REST: self._steady(None),
        }
        sizes |= self._fitted_in(typical, sizes)
        if round(self.coverage.days * YEAR_DAYS) < FEWEST_DAYS:
            return {name: replace(size, method=Method.UNKNOWN) for name, size in sizes.items()}
        return sizes

    def _steady(self, part: EndUse | None) -> Size:
        """Size a part that goes on all year, unless it hides heating or cooling."""
        kwh = self._kwh(part)
        if part == EndUse.ALWAYS_ON and part not in self.found.parts:
            usual = min(USUAL[Subject.ALWAYS_ON].kwh.low, self.found.kwh / self.coverage.days / 4)
            return _usually(usual, part, Evidence.PLAIN)
        days = self.coverage.days
        most = max([days, *(self._season(each).high for each in self._hidden)])
        year = self.coverage.for_a_year(kwh, Range(days, most))
        if most > IN_SEASON * days:  # the other seasons will hardly be higher
            year = Range(year.low, min(year.high, kwh.high / days))
        evidence = Evidence.PLAIN if year.high >= SMALLEST_KWH else Evidence.NONE
        return Size(year, Method.MEASURED, part, evidence)

    def _by_weather(self, use: EndUse) -> Size:
        part, season = self.found.parts.get(use), self._season(use)
        if part is None or part.kwh is None:
            return self._within_other_parts(use, part)
        kwh, share = Range(part.low, part.high), part.kwh / self.found.kwh
        if self.coverage.holds(season):
            year = self.coverage.for_a_year(kwh, season)
            is_large = share >= HINTING_SHARE or year.middle >= HINTING_KWH
            return Size(year, Method.MEASURED, use, Evidence.PLAIN if is_large else Evidence.NONE)
        if share >= MOSTLY:  # so the seasons here are not the calendar's
            year = Range(kwh.low, kwh.high / self.coverage.days)
            return Size(year, Method.MEASURED, use, Evidence.PLAIN)
        return replace(self._within_other_parts(use, None), part=use if part.kwh else None)

    def _within_other_parts(self, use: EndUse, in_doubt: Part | None) -> Size:
        """Size heating or cooling that the meter cannot set apart, by its typical share."""
        season, shares, days = self._season(use), SHARE_OF_A_YEAR[use], self.coverage.days
        block, rest = self._kwh(EndUse.BLOCK).middle, self._kwh(None).middle
        if not self.coverage.holds(season):
            return Size(shares * (self.found.kwh / days), Method.UNKNOWN)
        holder = EndUse.BLOCK if use == EndUse.HEATING and block > rest else None
        room = self._kwh(holder).high * ROOM_IN[holder].high
        most = min(room, in_doubt.high) if in_doubt else room

        def on_these_days(share: float) -> float:
            seasonal = share * season.middle
            return self.found.kwh * seasonal / (seasonal + (1 - share) * days)

        low, high = on_these_days(shares.low), min(on_these_days(shares.high), most)
        kwh = Range(min(low, high * shares.low / shares.high), high)
        year = self.coverage.for_a_year(kwh, season)
        evidence = self._evidence_of(use) if year.high >= HINTING_KWH else Evidence.NONE
        return Size(year, Method.SHARE, holder, evidence)

    def _evidence_of(self, use: EndUse) -> Evidence:
        """Judge by the amount alone. Over a whole year, much use is more often for heating."""
        days = self.coverage.days
        block, rest = (self._kwh(part).middle / days for part in (EndUse.BLOCK, None))
        if use == EndUse.HEATING and block > max(rest, LARGEST_TANK_AND_CAR):
            return Evidence.PLAIN
        is_season = use == EndUse.HEATING or self._season(use).middle > IN_SEASON * days
        is_much = block + rest >= HINTING_KWH_A_DAY * YEAR_DAYS
        return Evidence.HINT if is_season and is_much else Evidence.NONE

    def _fitted_in(
        self, typical: dict[Subject, Size], parts: dict[Subject, Size]
    ) -> dict[Subject, Size]:
        """Shrink typical sizes until they fit, beside each other, in the parts that hold them."""
        block = parts[Subject.BLOCK]
        # A block too small for a water heater or a car is something else.
        holders = {
            subject: block
            if subject != Subject.DRYER and block.kwh.high >= min(size.kwh.low, CAR.low) / 2
            else parts[Subject.REST]
            for subject, size in typical.items()
        }
        fitted = {}
        for subject, holder in holders.items():
            kwh, room = typical[subject].kwh, holder.kwh * ROOM_IN[holder.part]
            others = sum(
                typical[other].kwh.low
                for other in holders
                if other != subject and holders[other] is holder and self._has(other)
            )
            shrink = min(1, room.low / max(kwh.low + others, 1))
            kwh = Range(kwh.low * shrink, min(kwh.high, room.high - others * shrink))
            evidence = Evidence.HINT if holder is block else Evidence.NONE
            fitted[subject] = Size(kwh, Method.TYPICAL, holder.part, evidence)
        return fitted

    @cached_property
    def _hidden(self) -> list[EndUse]:
        """Return those of heating and cooling that may lie unseen in the other parts.

        Even where much is found, a winter alone leaves its mildest day's heating in the base load.
        """
        return [
            use
            for use, appliance in NEEDED_FOR.items()
            if not self.said.lacks(appliance)
            and ((kwh := self.found.kwh_of(use)) is None or kwh >= HINTING_SHARE * self.found.kwh)
        ]

    def _has(self, subject: Subject) -> bool:
        return APPLIANCES[subject] in self.said.has - self.said.denies

    def _season(self, use: EndUse) -> Range:
        return self.coverage.heating if use == EndUse.HEATING else self.coverage.cooling

    def _kwh(self, part: EndUse | None) -> Range:
        if part is not None:
            found = self.found.parts.get(part, Part(0, 0, 0))
            return Range(found.low, found.high)
        # Without hours, the base load is only a range, and is still in the rest.
        rest, base = self.found.rest, self.found.parts.get(EndUse.ALWAYS_ON)
        if base and base.kwh is None:
            return Range(max(rest - base.high, 0), max(rest - base.low, 0))
        return Range(max(rest, 0), max(rest, 0))
