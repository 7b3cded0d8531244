"""What a trial could show and what it did, as plain numbers. Arm 0 is the control."""

from dataclasses import dataclass, field

CONTROL = 0


@dataclass(frozen=True)
class Outlook:
    """Savings are in percent, for four chances in five of being detected."""

    homes: int
    measurable: int
    detectable: float | None = None
    detectable_in_a_group: float | None = None  # of the median size, after correction
    homes_for_usual_saving: int | None = None


@dataclass(frozen=True)
class Effect:
    """The change in a typical home's use against the control, in percent, with a 95% interval."""

    effect: float
    low: float
    high: float
    p: float
    homes: int


@dataclass(frozen=True)
class Success:
    """A row of the paper's table, which counts any fall from one week to the next."""

    group: int | None  # None for all homes
    arm: int
    coverage: float
    rate: float
    control_rate: float
    filled: float  # the share of these comparisons that rest on a filled week


@dataclass(frozen=True)
class Recommendation:
    group: int | None
    arm: int
    effect: Effect
    corrected_p: float


@dataclass(frozen=True)
class Report:
    days: int  # from the start, as far as most homes' readings reach
    assigned: list[int]  # by arm
    measured: list[int]
    overall: dict[int, Effect] = field(default_factory=dict)
    by_week: list[dict[int, Effect]] = field(default_factory=list)
    by_group: dict[int, dict[int, Effect]] = field(default_factory=dict)
    by_channel: dict[str, Effect] = field(default_factory=dict)
    successes: list[Success] = field(default_factory=list)
    is_final: bool = False
    comparisons: int = 0
    recommendations: list[Recommendation] = field(default_factory=list)


@dataclass(frozen=True)
class Estimate:
    """A mean score, with its 95% interval."""

    mean: float
    low: float
    high: float
