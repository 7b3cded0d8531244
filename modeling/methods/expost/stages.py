"""The stages of an analysis, and the share of its time that each one takes."""

from enum import Enum

from modeling.methods.progress import Progress, part_of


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
