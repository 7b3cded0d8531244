"""Answering and asking."""

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

from households.api import ForHousehold
from questions import answering, asking, queries, routing
from questions.api import serializers
from questions.likeness.comparing import similar_to
from questions.likeness.loading import encoder
from questions.models import Answer, Question, State


@extend_schema_view(
    list=extend_schema(summary="The questions that are being asked"),
    retrieve=extend_schema(summary="One of them"),
    mine=extend_schema(
        summary="The questions that I posed", responses=serializers.OwnQuestionSerializer(many=True)
    ),
)
class Questions(ListModelMixin, RetrieveModelMixin, ViewSetMixin, ForHousehold):
    serializer_class = serializers.QuestionSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Question]:
        if self.action == "mine":
            return queries.posed_by(self.household)
        return queries.open_questions().order_by("pk")

    @extend_schema(summary="Pose a question", responses={201: serializers.OwnQuestionSerializer})
    def create(self, request: Request) -> Response:
        """It waits for a moderator."""
        draft = serializers.QuestionSerializer(data=request.data).draft()
        posed = asking.pose(self.household, draft, now=timezone.now())
        return Response(serializers.OwnQuestionSerializer(posed).data, status.HTTP_201_CREATED)

    @extend_schema(summary="My next question")
    @action(detail=False, serializer_class=serializers.NextQuestionSerializer)
    def next(self, request: Request) -> Response:
        """It is logged as shown, and stays the same until it is answered or skipped."""
        upcoming = routing.next_question(self.household, now=timezone.now())
        return Response(self.get_serializer(upcoming).data)

    @extend_schema(
        summary="Open questions that mean the same as a text",
        request=serializers.TextSerializer,
        responses=serializers.QuestionSerializer(many=True),
    )
    @action(detail=False, methods=["post"], pagination_class=None)
    def similar(self, request: Request) -> Response:
        typed = serializers.TextSerializer(data=request.data)
        typed.is_valid(raise_exception=True)
        found = similar_to(typed.validated_data["text"], encoder())
        return Response(self.get_serializer(found, many=True).data)

    @extend_schema(summary="Report a question to the moderators", responses={204: None})
    @action(detail=True, methods=["post"], serializer_class=serializers.ReportSerializer)
    def report(self, request: Request, pk: int) -> Response:
        question, reason = self.get_object(), self.get_serializer(data=request.data)
        reason.is_valid(raise_exception=True)
        asking.report(self.household, question, **reason.validated_data, now=timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @action(detail=False, serializer_class=serializers.OwnQuestionSerializer)
    def mine(self, request: Request) -> Response:
        return self.list(request)


@extend_schema_view(
    list=extend_schema(summary="My answers, newest first"),
    retrieve=extend_schema(summary="My answer to a question"),
)
class Answers(ListModelMixin, RetrieveModelMixin, ViewSetMixin, ForHousehold):
    queryset = Answer.objects.none()  # tells the schema the model
    serializer_class = serializers.AnswerSerializer
    lookup_field = "question_id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Answer]:
        given = queries.answers_of(self.household)
        return given.select_related("question").order_by("-given_at", "pk")

    @extend_schema(summary="Answer or skip a question", request=serializers.ReplySerializer)
    def update(self, request: Request, question_id: int) -> Response:
        """Skipping never erases an answer. A merged question's goes to the one that stayed."""
        question = get_object_or_404(queries.answerable(), pk=question_id)
        reply = serializers.ReplySerializer(data=request.data)
        reply.is_valid(raise_exception=True)
        given, now = reply.validated_data, timezone.now()
        if given["state"] == State.SKIPPED:
            answering.skip(self.household, question, now=now)
        elif given["state"] == State.NOT_APPLICABLE:
            answering.mark_not_applicable(self.household, question, now=now)
        else:
            question.version = given.get("version", question.version)
            answering.answer(self.household, question, given["value"], now=now)
        return Response(
            self.get_serializer(self.get_queryset().get(question=question.in_force)).data
        )

    @extend_schema(summary="Take an answer back")
    def destroy(self, request: Request, question_id: int) -> Response:
        """The question then counts as skipped."""
        answering.take_back(self.household, self.get_object().question, now=timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)
