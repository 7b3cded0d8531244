"""The daily patterns' scores, for analysts."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from households.api import ForRole
from households.models import Role
from modeling.patterns import queries


class ExplainerSerializer(serializers.Serializer[Any]):
    explainer = serializers.CharField()
    faithfulness = serializers.FloatField(help_text="Top hours against random ones, as a ratio.")
    stability = serializers.FloatField()
    continuity = serializers.FloatField()
    flipped_by_top = serializers.FloatField(help_text="The share of homes classed otherwise.")
    intervals = serializers.DictField(
        child=serializers.ListField(child=serializers.FloatField()), help_text="95%, by score."
    )
    table = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="Monday to Sunday by 24 hours.",
    )


class SkillSerializer(serializers.Serializer[Any]):
    yes_homes = serializers.IntegerField()
    no_homes = serializers.IntegerField()
    auc = serializers.FloatField(help_text="From one out-of-fold score for each home.")
    auc_low = serializers.FloatField()
    auc_high = serializers.FloatField()
    accuracy = serializers.FloatField()
    p = serializers.FloatField(help_text="Corrected for the number of questions tried.")
    beats_chance = serializers.BooleanField()


class PatternSerializer(SkillSerializer):
    question = serializers.CharField(help_text="Its key.")
    households = serializers.IntegerField()
    last_day = serializers.DateField()
    shown = serializers.BooleanField(help_text="To households.")
    explainers = ExplainerSerializer(many=True, help_text="The one that serves comes first.")


class Patterns(ForRole):
    """How well load curves tell each yes/no answer, for analysts."""

    role = Role.ANALYST
    serializer_class = PatternSerializer
    pagination_class = None

    @extend_schema(summary="The daily patterns", responses=PatternSerializer(many=True))
    def get(self, request: Request) -> Response:
        summaries = [queries.summary(pattern) for pattern in queries.patterns()]
        return Response(self.get_serializer(summaries, many=True).data)
