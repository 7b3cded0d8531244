"""The API for reading, posing and reporting questions."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from households.api import ForHousehold
from questions.asking import operations
from questions.models import Question
from questions.queries import asked_of, in_readers_language, posed_by
from questions.routing import operations as routing
from questions.serializers import (
    OwnQuestionSerializer,
    QuestionSerializer,
    ReportSerializer,
    validated,
)
from questions.similarity.operations import encoder, similar_to


class NextQuestionSerializer(serializers.Serializer[Any]):
    question = QuestionSerializer(allow_null=True, help_text="Null when none is left for now.")
    held_back = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Without a question: the ids of those that are too like a recent answer.",
    )


class TextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=500)


@extend_schema_view(
    list=extend_schema(summary="The questions that are being asked in my language"),
    retrieve=extend_schema(summary="One of them"),
    mine=extend_schema(
        summary="The questions that I posed", responses=OwnQuestionSerializer(many=True)
    ),
)
class Questions(ReadOnlyModelViewSet[Any], ForHousehold):
    queryset = Question.objects.none()  # tells the schema the model
    serializer_class = QuestionSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Question]:
        if self.action == "mine":
            return posed_by(self.household)
        return asked_of(self.household).order_by("pk")

    @extend_schema(summary="Pose a question", responses={201: OwnQuestionSerializer})
    def create(self, request: Request) -> Response:
        """It is taken to be in my language, and waits for a moderator."""
        draft = QuestionSerializer(data=request.data).draft()
        posed = operations.pose(self.household, draft, now=timezone.now())
        return Response(OwnQuestionSerializer(posed).data, status.HTTP_201_CREATED)

    @extend_schema(summary="My next question")
    @action(detail=False, serializer_class=NextQuestionSerializer)
    def next(self, request: Request) -> Response:
        """It is logged as shown, and stays the same until it is answered or skipped."""
        upcoming = routing.next_question(self.household, now=timezone.now())
        return Response(self.get_serializer(upcoming).data)

    @extend_schema(
        summary="Open questions that mean the same as a text",
        request=TextSerializer,
        responses=QuestionSerializer(many=True),
    )
    @action(detail=False, methods=["post"], pagination_class=None)
    def similar(self, request: Request) -> Response:
        found = similar_to(validated(TextSerializer, request.data)["text"], encoder())
        found = in_readers_language(found)
        return Response(self.get_serializer(found, many=True).data)

    @extend_schema(summary="Report a question to the moderators", responses={204: None})
    @action(detail=True, methods=["post"], serializer_class=ReportSerializer)
    def report(self, request: Request, pk: int) -> Response:
        question, reason = self.get_object(), validated(ReportSerializer, request.data)
        operations.report(self.household, question, **reason, now=timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @action(detail=False, serializer_class=OwnQuestionSerializer)
    def mine(self, request: Request) -> Response:
        return self.list(request)
