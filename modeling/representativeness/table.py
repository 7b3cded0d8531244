"""The comparison as it is stored and shown, with its words."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, Self

from cattrs.preconf.json import make_converter
from django.utils.translation import gettext_lazy as _

from common.period import Period
from modeling.methods.representativeness import Representativeness, Sample

_converter = make_converter()


class Group(StrEnum):
    """The sets of households that are compared. These names are stored."""

    TAKING_PART = "taking_part"
    ANSWERED = "answered"
    ANALYSED = "analysed"


LABELS = {
    Group.TAKING_PART: _("Homes that take part"),
    Group.ANSWERED: _("Homes that answered"),
    Group.ANALYSED: _("Homes in this analysis"),
}
USE_LESS = {
    Group.TAKING_PART: _("Homes that take part use %(percent)s%% less than the average meter."),
    Group.ANSWERED: _("Homes that answered use %(percent)s%% less than the average meter."),
    Group.ANALYSED: _("Homes in this analysis use %(percent)s%% less than the average meter."),
}
USE_MORE = {
    Group.TAKING_PART: _("Homes that take part use %(percent)s%% more than the average meter."),
    Group.ANSWERED: _("Homes that answered use %(percent)s%% more than the average meter."),
    Group.ANALYSED: _("Homes in this analysis use %(percent)s%% more than the average meter."),
}


class Row(NamedTuple):
    group: Group
    label: str
    sample: Sample | None  # None if the privacy gate withholds it


@dataclass(frozen=True)
class Table:
    """Groups of households beside all meters, in kWh for each 30 days of a period."""

    start: date
    end: date  # excluded
    figures: Representativeness

    @classmethod
    def from_json(cls, stored: dict[str, Any] | None) -> Self | None:
        return _converter.structure(stored, cls) if stored else None

    def to_json(self) -> dict[str, Any]:
        return dict(_converter.unstructure(self))

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)

    @property
    def rows(self) -> list[Row]:
        """Return the groups from the widest, whatever order the database kept them in."""
        samples = self.figures.samples
        return [Row(each, str(LABELS[each]), samples[each]) for each in Group if each in samples]

    @property
    def is_partly_withheld(self) -> bool:
        return None in self.figures.samples.values()

    @property
    def has_samples(self) -> bool:
        return any(self.figures.samples.values())

    @property
    def differences(self) -> list[str]:
        """Return a sentence for each group that differs from all meters by more than chance."""
        return [
            (USE_MORE if sample.percent > 0 else USE_LESS)[group] % {"percent": abs(sample.percent)}
            for group, _label, sample in self.rows
            if sample and sample.differs
        ]
