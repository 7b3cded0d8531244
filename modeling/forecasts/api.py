"""How earlier forecasts fared, for analysts."""

from enum import StrEnum
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from households.api import ForRole
from households.models import Role
from modeling.forecasts import queries
from modeling.methods.forecast.results import Method, Target, Verdict
from modeling.methods.forecast_network.results import Explainer, Feature


def _one_of(choices: type[StrEnum]) -> serializers.CharField:
    return serializers.CharField(help_text=f"One of {', '.join(choices)}.")


class AccuracySerializer(serializers.Serializer[Any]):
    method = _one_of(Method)
    error = serializers.FloatField(help_text="Σ|forecast − truth| / Σ truth.")
    coverage = serializers.FloatField(help_text="The share of truths inside the 80% range.")


class StartErrorsSerializer(serializers.Serializer[Any]):
    start = serializers.DateField()
    model = serializers.FloatField()
    rule = serializers.FloatField(help_text="The error of the best rule.")


class ScoreSerializer(serializers.Serializer[Any]):
    target = _one_of(Target)
    homes = serializers.IntegerField()
    forecasts = serializers.IntegerField()
    serves = _one_of(Method)
    verdict = _one_of(Verdict)
    model = AccuracySerializer()
    rules = AccuracySerializer(many=True, help_text="The best comes first.")
    starts = StartErrorsSerializer(many=True, help_text="Those with at least 15 homes.")


class DifferenceSerializer(serializers.Serializer[Any]):
    method = _one_of(Method)
    error = serializers.FloatField(help_text="The network's error less this method's.")
    low = serializers.FloatField(help_text="Of its 95% interval.")
    high = serializers.FloatField()


class ForecastExplanationSerializer(serializers.Serializer[Any]):
    explainer = _one_of(Explainer)
    faithfulness = serializers.FloatField(help_text="About 1 by chance. Higher is better.")
    continuity = serializers.FloatField(help_text="From 0 to 1. Higher is better.")
    remainder = serializers.FloatField(
        allow_null=True, help_text="The share by which the attributions fail to add up."
    )
    table = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text=f"14 days, oldest first, × {', '.join(Feature)}. Shares of a home's level.",
    )


class NetworkSerializer(serializers.Serializer[Any]):
    started_at = serializers.DateTimeField()
    backtest = ScoreSerializer(
        help_text="The model and the rules, on the network's homes and days."
    )
    error = serializers.FloatField()
    coverage = serializers.FloatField()
    own_forecasts = serializers.IntegerField(help_text="The model stood in for the others.")
    differences = DifferenceSerializer(many=True)
    explained = serializers.IntegerField(help_text="How many forecasts were explained.")
    explanations = ForecastExplanationSerializer(many=True)


class ForecastScoreSerializer(ScoreSerializer):
    network = NetworkSerializer(allow_null=True, help_text="Its newest run, for the next day.")


class Forecasts(ForRole):
    """The backtest of the model, the plain rules and the network, for analysts."""

    role = Role.ANALYST
    serializer_class = ForecastScoreSerializer
    pagination_class = None

    @extend_schema(
        summary="How earlier forecasts fared", responses=ForecastScoreSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        return Response(self.get_serializer(queries.results(), many=True).data)
