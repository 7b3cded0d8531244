"""The stages of an analysis, and the share of its time that each one takes."""

from collections.abc import Callable
from enum import Enum

# Takes the share that is done. It may raise, to stop the analysis.
Progress = Callable[[float], object]


class Stage(Enum):
    EVIDENCE = (0.0, 0.06)
    FORESTS = (0.06, 0.62)
    SKILL = (0.62, 0.93)
    EFFECTS = (0.93, 1.0)

    @classmethod
    def at(cls, share: float) -> "Stage":
        return [stage for stage in cls if stage.value[0] <= share][-1]

    def of(self, progress: Progress) -> Progress:
        return part_of(progress, *self.value)


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def equal_parts(progress: Progress, count: int) -> list[Progress]:
    return [part_of(progress, step / count, (step + 1) / count) for step in range(count)]
