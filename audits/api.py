"""A household's own usage and audit, as the pages show them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from audits import learned
from audits.explanation import audit_of
from audits.overview import Overview, overview_of
from households.api import ForHousehold
from modeling.models import Fit
from questions.api.serializers import QuestionSerializer


class PeersSerializer(serializers.Serializer[Any]):
    homes = serializers.IntegerField(help_text="Rounded down.")
    average = serializers.FloatField()
    efficient = serializers.FloatField(help_text="The lowest fifth of homes use at most this.")


class StandingSerializer(serializers.Serializer[Any]):
    start = serializers.DateField(source="window.start")
    end = serializers.DateField(source="window.end", help_text="Excluded.")
    kwh_30d = serializers.IntegerField(source="kwh", help_text="These four weeks, times 30/28.")
    from_bills = serializers.BooleanField()
    peers = PeersSerializer(allow_null=True, help_text="Null if too few homes have these dates.")


class PointSerializer(serializers.Serializer[Any]):
    last_day = serializers.DateField()
    kwh = serializers.FloatField(allow_null=True)
    average = serializers.FloatField(allow_null=True)
    efficient = serializers.FloatField(allow_null=True)


class UsageSerializer(serializers.Serializer[Any]):
    standing = StandingSerializer(allow_null=True, help_text="Null without four weeks of readings.")
    days = PointSerializer(many=True)
    months = PointSerializer(many=True)


class CardSerializer(serializers.Serializer[Any]):
    question = QuestionSerializer()
    answer = serializers.CharField()
    kwh = serializers.IntegerField(help_text="In 30 days, against the average answer.")
    why = serializers.CharField()


class ExplanationSerializer(serializers.Serializer[Any]):
    average = serializers.IntegerField()
    cards = CardSerializer(many=True)
    other_answers = serializers.IntegerField()
    estimate = serializers.IntegerField(help_text="The average, the cards and the other answers.")
    kwh_30d = serializers.IntegerField(source="standing.kwh", allow_null=True)
    would_sharpen = QuestionSerializer(many=True)
    sharpness = serializers.IntegerField(help_text="In percent. It grows with each useful answer.")


class AuditSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(Fit.Verdict.choices, source="fit.verdict", allow_null=True)
    audit = ExplanationSerializer(allow_null=True, help_text="Null while nothing is known.")


class GroupSerializer(serializers.Serializer[Any]):
    answer = serializers.CharField(source="label")
    kwh_30d = serializers.FloatField(source="kwh", help_text="The group's average, rounded.")


class FindingSerializer(serializers.Serializer[Any]):
    question = QuestionSerializer()
    group = GroupSerializer()
    others = GroupSerializer()
    homes = serializers.IntegerField(help_text="Rounded down.")


class Findings(GenericAPIView[Any]):
    serializer_class = FindingSerializer
    pagination_class = None

    @extend_schema(summary="What the study has learned", responses=FindingSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(self.get_serializer(learned.findings(), many=True).data)


class MyUsage(ForHousehold):
    serializer_class = UsageSerializer

    @extend_schema(summary="My usage, beside other homes'")
    def get(self, request: Request) -> Response:
        usage = overview_of(self.household) or Overview(None, [], [], months_from_bills=False)
        return Response(self.get_serializer(usage).data)


class MyAudit(ForHousehold):
    serializer_class = AuditSerializer

    @extend_schema(summary="My audit")
    def get(self, request: Request) -> Response:
        return Response(self.get_serializer(audit_of(self.household)).data)
