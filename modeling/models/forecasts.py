"""How the study's earlier forecasts fared."""

from cattrs.preconf.json import make_converter
from django.db import models
from django.utils.functional import cached_property

from jobs.models import JobRecord
from modeling.methods.forecast.results import Score
from modeling.methods.forecast_network.results import Assessment

converter = make_converter()


class Backtest(models.Model):
    """The newest replay of the study's past. There is one row, and it names no home."""

    results = models.JSONField()
    is_pooled = models.BooleanField()  # whether a crowd of homes taught the model and the ranges
    has_weather = models.BooleanField()
    run_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Backtest of {self.run_at}"

    @cached_property
    def scores(self) -> list[Score]:
        return converter.structure(self.results, list[Score])


class NetworkRun(JobRecord):
    """One backtest of the forecasting network. It names no home, and keeps none of the weights."""

    results = models.JSONField(null=True)  # empty if there was too little to learn from

    def __str__(self) -> str:
        return f"Network run {self.pk}"

    @cached_property
    def assessments(self) -> list[Assessment]:
        return converter.structure(self.results, list[Assessment])
