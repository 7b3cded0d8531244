"""A question's comparison as the rows of the paper's two tables."""

from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from modeling.methods.patterns.results import Model, ModelScores
from modeling.models import ComparedQuestion, ServingNetwork
from modeling.models.networks import MODEL_NAMES


@dataclass(frozen=True)
class ModelRow:
    model: Model
    name: str
    scores: ModelScores
    verdict: str
    may_serve: bool


@dataclass(frozen=True)
class QuestionTables:
    compared: ComparedQuestion
    network: ServingNetwork | None

    @property
    def yes_share(self) -> float:
        skill = self.compared.found.models[Model.FOREST].skill
        return skill.yes_homes / skill.homes

    @property
    def serving(self) -> str | None:
        return self.network.model if self.network and not self.network.has_lapsed else None

    @property
    def has_choice(self) -> bool:
        return bool(self.serving) or any(row.may_serve for row in self.rows)

    @cached_property
    def rows(self) -> list[ModelRow]:
        found = self.compared.found
        return [
            ModelRow(
                model,
                str(MODEL_NAMES[model]),
                scores,
                self._verdict(model, scores),
                may_serve=model != self.serving and found.may_serve(model),
            )
            for model, scores in found.models.items()
        ]

    @property
    def explained(self) -> list[ModelRow]:
        return [row for row in self.rows if row.scores.qualities]

    def _verdict(self, model: Model, scores: ModelScores) -> str:
        found = self.compared.found
        if not scores.skill.beats_chance:
            return _("Not convincing")
        if model == Model.FOREST:
            return _("Beats chance")
        if found.may_serve(model):
            return _("Clearly better than the forest, and as faithful")
        if found.is_clearly_better(model):
            return _("Clearly better than the forest, but less faithful")
        if scores.gain_interval[1] < 0:
            return _("Clearly worse than the forest")
        return _("Not clearly different from the forest")
