"""The API for the tips that fit a household, and its marks on them."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from audits.day.queries import show_day
from audits.models import Tip, TipMark
from audits.tips import operations, queries
from households.api import ForHousehold
from questions.serializers import validated


class TipWordingSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    text = serializers.CharField()


class TipSerializer(serializers.ModelSerializer[Tip]):
    title = serializers.CharField(source="worded.title")
    text = serializers.CharField(source="worded.text")
    language = serializers.CharField(
        source="worded.language", help_text="Of `title` and `text`: yours, if it has that wording."
    )
    wordings = serializers.DictField(child=TipWordingSerializer(), help_text="By language.")

    class Meta:
        model = Tip
        fields = ["id", "kind", "title", "text", "subject", "saves_low", "saves_high"]
        fields += ["source_title", "source_url", "moves_use", "cost", "rebate_url"]
        fields += ["language", "wordings", "source_language"]


class YearlyRangeSerializer(serializers.Serializer[Any]):
    low = serializers.FloatField()
    high = serializers.FloatField()


class AdviceSerializer(serializers.Serializer[Any]):
    tip = TipSerializer()
    because = serializers.CharField()
    condition = serializers.CharField(help_text="What it takes for granted. Often empty.")
    part = serializers.CharField(
        source="size.part",
        allow_null=True,
        help_text="The part of the breakdown that holds its subject. Null is `other`.",
    )
    kwh = YearlyRangeSerializer(
        source="worth.kwh", allow_null=True, help_text="Saved in a year. Null without a figure."
    )
    money = YearlyRangeSerializer(
        source="worth.amounts", allow_null=True, help_text="Likewise, in the study's currency."
    )


class MarkSerializer(serializers.Serializer[Any]):
    tip = TipSerializer(read_only=True)
    state = serializers.ChoiceField(
        TipMark.State.choices, allow_null=True, help_text="Null takes the mark back."
    )


class TipsSerializer(serializers.Serializer[Any]):
    fitting = AdviceSerializer(many=True, help_text="Habits, then investments, each by its worth.")
    marked = MarkSerializer(many=True)


class MyTips(ForHousehold):
    """The tips that fit your home."""

    serializer_class = TipsSerializer

    @extend_schema(summary="The tips that fit my home")
    def get(self, request: Request) -> Response:
        day = show_day(self.household, now=timezone.now())
        tips = {
            "fitting": queries.fitting(self.household, day),
            "marked": queries.marks_of(self.household),
        }
        return Response(self.get_serializer(tips).data)


class MyMark(ForHousehold):
    """Mark a tip as done or as not for you."""

    serializer_class = MarkSerializer

    @extend_schema(summary="Mark a tip as done, or as not for us")
    def post(self, request: Request, tip_id: int) -> Response:
        tip = get_object_or_404(queries.markable(self.household), pk=tip_id)
        state = validated(MarkSerializer, request.data)["state"]
        operations.mark(self.household, tip, state, now=timezone.now())
        return Response(self.get_serializer({"tip": tip, "state": state}).data)
