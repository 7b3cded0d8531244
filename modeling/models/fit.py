"""The audit's stored fits, and the sets of homes behind what was shown."""

import cattrs
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from common import privacy_gate
from households.models import Study
from modeling.methods.contrasts import Contrast
from modeling.methods.model import AuditModel, Basis
from modeling.methods.prior.season import Season


class Fit(models.Model):
    """An audit model as plain numbers, so that a page can explain a home's newest answers."""

    class Verdict(models.TextChoices):
        FOUND = "found", _("Some questions go with usage.")
        TOO_FEW_HOMES = "too_few_homes", _("Too few homes have both readings and answers.")
        NOTHING_FOUND = "nothing_found", _("No question stands out from chance.")
        NO_BETTER = "no_better_than_average", _("The model does not beat the average on new homes.")

    method = models.CharField(max_length=10, choices=Study.AuditMethod)
    revision = models.CharField(max_length=64)  # of the data that it saw
    last_day = models.DateField(null=True)
    households = models.PositiveIntegerField()
    average = models.FloatField(null=True)  # of those homes, in kWh
    homes_needed = models.PositiveIntegerField()
    verdict = models.CharField(max_length=30, choices=Verdict)
    cv_r2 = models.FloatField(null=True)
    passes_gate = models.BooleanField()
    overrules_prior = models.BooleanField(default=False)
    degree_days = models.JSONField(null=True)  # a `Season`, except for the paper's method
    numbers = models.JSONField()
    comparisons = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.method} fit on {self.households} homes"

    @cached_property
    def model(self) -> AuditModel:
        return cattrs.structure(self.numbers, AuditModel)

    @cached_property
    def contrasts(self) -> list[Contrast]:
        return cattrs.structure(self.comparisons, list[Contrast])

    @cached_property
    def season(self) -> Season | None:
        return cattrs.structure(self.degree_days, Season) if self.degree_days else None

    @cached_property
    def can_be_shown(self) -> bool:
        """Say whether it gives an audit in kWh, which needs the average answers here."""
        knows_answers = any(
            term.basis == Basis.STUDY or privacy_gate.is_crowd(term.answers)
            for term in self.model.terms
        )
        return self.verdict == self.Verdict.FOUND and self.passes_gate and knows_answers

    @cached_property
    def named(self) -> list[str]:
        """Return the keys of the questions that a household's audit may name.

        An effect that is learned here is a statistic about those who answered, so enough must have.
        """
        if not self.can_be_shown:
            return []
        shared = {
            term.question
            for term in self.model.terms
            if term.basis != Basis.STUDY or privacy_gate.is_crowd(term.answers)
        }
        return [key for key in self.model.questions if key in shared]


class Publication(models.Model):
    """Something that households are shown, with the sets of homes behind its figures so far."""

    class Kind(models.TextChoices):
        COMPARISON = "comparison"
        AUDIT = "audit"
        FINDINGS = "findings"
        BASELINES = "baselines"
        SAVINGS = "savings"
        REPORTS = "reports"
        SAMPLES = "samples"

    # One of those, or "experiment" with its number.
    kind = models.CharField(max_length=20, choices=Kind, primary_key=True)
    # A `SetHistory`, packed.
    homes = models.JSONField(default=list)
    sets = models.BinaryField(default=b"")
    version = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Sets behind the {self.kind}"
