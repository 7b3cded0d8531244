"""The API for a household's own answers."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from households.api import ForHousehold
from questions.answering import operations
from questions.models import Answer, State
from questions.queries import answerable_by, answers_of
from questions.serializers import NumberField, QuestionSerializer, validated


class AnswerSerializer(serializers.ModelSerializer[Answer]):
    question = QuestionSerializer()

    class Meta:
        model = Answer
        fields = ["question", "state", "value", "given_at"]


class ReplySerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(
        [State.ANSWERED, State.SKIPPED, State.NOT_APPLICABLE], default=State.ANSWERED
    )
    value = NumberField(
        required=False, allow_null=True, help_text="A number, or one of the question's `choices`."
    )
    version = serializers.IntegerField(
        required=False,
        help_text="The question's, as it was shown. The answer is refused if it has moved on.",
    )
    fingerprint = serializers.CharField(
        default="", help_text="That of the `wording` that was shown, for the same purpose."
    )

    def validate(self, reply: dict[str, Any]) -> dict[str, Any]:
        if (reply["state"] == State.ANSWERED) != (reply.get("value") is not None):
            # Translators: skipped and not_applicable are the API's values, and stay as they are.
            problem = _("Give a value, or else the state skipped or not_applicable.")
            raise serializers.ValidationError({"value": problem})
        return reply


@extend_schema_view(
    list=extend_schema(summary="My answers, newest first"),
    retrieve=extend_schema(summary="My answer to a question"),
)
class Answers(ReadOnlyModelViewSet[Any], ForHousehold):
    queryset = Answer.objects.none()  # tells the schema the model
    serializer_class = AnswerSerializer
    lookup_field = "question_id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Answer]:
        given = answers_of(self.household)
        return given.select_related("question").order_by("-given_at", "pk")

    @extend_schema(summary="Answer or skip a question", request=ReplySerializer)
    def update(self, request: Request, question_id: int) -> Response:
        """Skipping never erases an answer. A merged question's goes to the one that stayed."""
        question = get_object_or_404(answerable_by(self.household), pk=question_id)
        given, now = validated(ReplySerializer, request.data), timezone.now()
        if given["state"] == State.SKIPPED:
            operations.skip(self.household, question, now=now)
        elif given["state"] == State.NOT_APPLICABLE:
            operations.mark_not_applicable(self.household, question, now=now)
        else:
            question.version = given.get("version", question.version)
            value, fingerprint = given["value"], given["fingerprint"]
            operations.answer(self.household, question, value, now=now, fingerprint=fingerprint)
        stored = self.get_queryset().get(question=question.in_force)
        return Response(self.get_serializer(stored).data)

    @extend_schema(summary="Take an answer back")
    def destroy(self, request: Request, question_id: int) -> Response:
        """The question then counts as skipped."""
        operations.take_back(self.household, self.get_object().question, now=timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)
