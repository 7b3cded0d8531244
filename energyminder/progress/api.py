"""How the study is going, for analysts and operators."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from energyminder.progress import queries
from energyminder.progress.funnel import Step
from households.api import ForRole
from households.models import Role
from modeling.representativeness.serializers import RepresentativenessSerializer


class StageSerializer(serializers.Serializer[Any]):
    step = serializers.ChoiceField(Step.choices)
    homes = serializers.IntegerField(help_text="Those known to have taken it.")
    unknown = serializers.IntegerField(help_text="Those that joined before it was recorded.")
    stopped_before = serializers.IntegerField(
        help_text="It is the first that these have not taken."
    )


class ActivitySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    joins = serializers.IntegerField()
    answers = serializers.IntegerField()
    questions = serializers.IntegerField()
    letters = serializers.BooleanField(help_text="Whether letters were taken for the post.")
    reports = serializers.BooleanField(help_text="Whether home reports were.")


class WaitsSerializer(serializers.Serializer[Any]):
    decided = serializers.IntegerField()
    median_hours = serializers.FloatField(allow_null=True)
    longest_hours = serializers.FloatField(allow_null=True)
    waiting = serializers.IntegerField()
    oldest_hours = serializers.FloatField(allow_null=True, help_text="Of those that still wait.")


class NextStepSerializer(serializers.Serializer[Any]):
    action = serializers.CharField()
    reason = serializers.CharField()


class GainSerializer(serializers.Serializer[Any]):
    homes = serializers.IntegerField()
    missing = serializers.IntegerField()
    text = serializers.CharField()


class GrowthSerializer(serializers.Serializer[Any]):
    with_meter = serializers.IntegerField(help_text="Admitted homes, imported ones included.")
    with_answer = serializers.IntegerField(help_text="Those of them that have an answer.")
    gains = GainSerializer(many=True)


class OverviewSerializer(serializers.Serializer[Any]):
    headline = serializers.CharField()
    funnel = StageSerializer(many=True)
    imported = serializers.IntegerField(help_text="Participants that have no login.")
    days = ActivitySerializer(many=True)
    waits = WaitsSerializer()
    representativeness = RepresentativenessSerializer(allow_null=True)
    advice = NextStepSerializer(many=True)
    growth = GrowthSerializer()


class StudyProgress(ForRole):
    """The funnel, the days' activity, and the participants beside all meters."""

    role = Role.ANALYST
    serializer_class = OverviewSerializer

    @extend_schema(summary="How the study is going")
    def get(self, request: Request) -> Response:
        return Response(self.get_serializer(queries.overview(now=timezone.now())).data)
