"""Which homes each figure about other homes has been computed from.

Subtracting two versions of an average gives the homes that only one of them holds. So any two
sets behind a figure are the same, or differ by at least `MIN_CHANGE` homes.
"""

import json
import zlib
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from common.arrays import Flags

MIN_CHANGE = 5
SETS_REMEMBERED = 4  # for each figure
FORGOTTEN_AFTER = timedelta(days=31)  # a figure that nobody asks for any more


class HouseholdSet(NamedTuple):
    """One bit for each home, since a city has thousands of figures."""

    bits: int
    erased: int = 0  # homes that it held, and that are no longer known

    def distance(self, bits: int) -> int:
        return (self.bits ^ bits).bit_count() + self.erased


@dataclass
class SetHistory:
    """The last few sets of homes behind each of a publication's figures."""

    homes: list[Hashable] = field(default_factory=list)  # by bit; None once erased
    sets: dict[str, list[HouseholdSet]] = field(default_factory=dict)  # by figure, the newest last
    asked_on: dict[str, date] = field(default_factory=dict)
    today: date = date.min

    @classmethod
    def unpack(cls, homes: list[Hashable], packed: bytes, *, today: date) -> Self:
        history = cls(homes, today=today)
        for figure, day, sets in json.loads(zlib.decompress(packed)) if packed else []:
            history.sets[figure] = [HouseholdSet(int(bits, 16), erased) for bits, erased in sets]
            history.asked_on[figure] = date.fromisoformat(day)
        return history

    def pack(self) -> bytes:
        newest = max(self.asked_on.values(), default=self.today)
        figures = [
            [figure, str(day), [[f"{bits:x}", erased] for bits, erased in self.sets[figure]]]
            for figure, day in self.asked_on.items()
            if figure in self.sets and newest - day <= FORGOTTEN_AFTER
        ]
        return zlib.compress(json.dumps(figures).encode(), level=1)

    def keep_only(self, known: Collection[Hashable]) -> None:
        """Forget which sets held any other home. How many did is still needed."""
        is_gone = np.array([home is not None and home not in known for home in self.homes], bool)
        if gone := _as_bits(is_gone):
            self.homes = [home if home in known else None for home in self.homes]
            for sets in self.sets.values():
                sets[:] = [
                    HouseholdSet(bits & ~gone, erased + (bits & gone).bit_count())
                    for bits, erased in sets
                ]

    def renew(self, figures: Iterable[str]) -> None:
        """Note that these figures are still shown, so that their sets are not forgotten."""
        self.asked_on |= dict.fromkeys(figures, self.today)

    def among(self, homes: Iterable[Hashable]) -> "Selector":
        """Return a selector whose flags stand for these homes, in this order."""
        places = {home: place for place, home in enumerate(self.homes)}
        listed = list(homes)
        for home in listed:
            if home not in places:
                places[home] = len(self.homes)
                self.homes.append(home)
        return Selector(self, np.array([places[home] for home in listed], dtype=np.intp))


@dataclass(frozen=True)
class Selector:
    """Chooses the homes behind each figure, as flags in the order that `among` was given."""

    history: SetHistory
    places: NDArray[np.intp]
    related: tuple[str, ...] = ()

    def beside(self, *figures: str) -> Self:
        """Return a selector that also keeps its distance from the sets of these figures."""
        return replace(self, related=figures)

    def select(self, figure: str, wanted: Flags) -> Flags:
        """Return those of the wanted homes that the figure may hold, and remember them."""
        self.remember(figure, chosen := self.propose(figure, wanted))
        return chosen

    def propose(self, figure: str, wanted: Flags) -> Flags:
        """Return all the wanted homes, unless that would single out a few.

        Then newcomers wait for more, and a home that has left takes some others with it.
        """
        if self.is_safe(figure, wanted):
            return wanted
        bits = self._bits(wanted)
        earlier = [
            each.bits
            for each in self._sets(figure)
            if not each.bits & ~bits and not each.erased and each.distance(bits) < 2 * MIN_CHANGE
            if self.is_safe(figure, self._flags(each.bits))
        ]
        if earlier:
            return self._flags(max(earlier, key=int.bit_count))
        chosen = wanted.copy()
        # Unseeded, so that nobody can work out who sits out.
        for home in np.random.default_rng().permutation(np.flatnonzero(wanted)):
            chosen[home] = False
            if self.is_safe(figure, chosen):
                break
        return chosen

    def newest(self, figure: str) -> Flags:
        """Return the homes that the figure last held."""
        sets = self.history.sets.get(figure)
        return self._flags(sets[-1].bits if sets else 0)

    def is_safe(self, figure: str, homes: Flags) -> bool:
        bits = self._bits(homes)
        return not any(0 < each.distance(bits) < MIN_CHANGE for each in self._sets(figure))

    def remember(self, figure: str, homes: Flags) -> None:
        newest = HouseholdSet(self._bits(homes))
        others = [each for each in self._own_sets(figure) if each != newest]
        self.history.sets[figure] = [*others, newest][-SETS_REMEMBERED:]

    def _sets(self, figure: str) -> list[HouseholdSet]:
        related = (each for other in self.related for each in self.history.sets.get(other, []))
        return [*self._own_sets(figure), *related]

    def _own_sets(self, figure: str) -> list[HouseholdSet]:
        self.history.asked_on[figure] = self.history.today
        return self.history.sets.get(figure, [])

    def _bits(self, homes: Flags) -> int:
        every = np.zeros(len(self.history.homes), bool)
        every[self.places[homes]] = True
        return _as_bits(every)

    def _flags(self, bits: int) -> Flags:
        packed = np.frombuffer(bits.to_bytes(len(self.history.homes) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, bitorder="little")[self.places].astype(bool)


def _as_bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
