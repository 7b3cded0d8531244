"""What an experiment on feedback found, as plain numbers."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. It has none if the data cannot show its error."""

    value: float
    se: float | None = None  # of the logarithm, for an odds ratio
    low: float | None = None
    high: float | None = None
    p: float | None = None


class Gap(StrEnum):
    """Why a level lacks some of its figures."""

    CONSTANT = "constant"  # its attribute has no other level
    CONFOUNDED = "confounded"  # it changes only together with other attributes
    SEPARATED = "separated"  # some options were always or never chosen
    NO_SPREAD = "no_spread"  # it rests on one person, or on people who all chose alike


@dataclass(frozen=True)
class Level:
    """What one level of an attribute does for an option."""

    attribute: str
    name: str
    effect: Estimate | None  # on the chance of being chosen, against the attribute's first level
    odds_ratio: Estimate | None  # against the attribute's average level
    is_leading: bool  # no level of its attribute is clearly preferred to it
    gap: Gap | None = None


@dataclass(frozen=True)
class Conjoint:
    """The preferences that some people's choices show."""

    people: int
    levels: list[Level]
    neither: Estimate | None  # its odds ratio against the average option

    def leaders(self, attribute: str) -> list[str]:
        """Return the most chosen level, and those that chance could have put behind it."""
        return [
            each.name for each in self.levels if each.attribute == attribute and each.is_leading
        ]


@dataclass(frozen=True)
class Difference:
    """One view against the reference, on one measure of the memory task."""

    view: str
    estimate: Estimate
    is_clear: bool  # after Holm's correction over all views and measures


@dataclass(frozen=True)
class Regression:
    """One measure of the memory task, by view."""

    measure: str
    reference_mean: float
    differences: list[Difference]


@dataclass(frozen=True)
class Memory:
    """How well some people remembered each view."""

    people: int
    regressions: list[Regression]


@dataclass(frozen=True)
class Results:
    """Both parts of an experiment. A part is None while too few people have done it."""

    memory: Memory | None = None
    conjoint: Conjoint | None = None
