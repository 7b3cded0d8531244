"""The API for the moderators' queue, decisions and log."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from households.api import ForRole
from households.languages.queries import main_language
from households.models import Role
from questions.models import Decision, Origin, Question, Rule, Status
from questions.moderation import merging, operations, queries, translating
from questions.moderation.concerns import Concern
from questions.queries import decisions
from questions.serializers import OwnQuestionSerializer, ReportSerializer, validated
from questions.starters import operations as starters
from questions.starters.catalogue import KEYS
from questions.starters.queries import is_starter
from questions.values import MAX_OPTION_LENGTH, MAX_OPTIONS


class DuplicateSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="question.pk")
    text = serializers.CharField(source="question.text")
    is_likely = serializers.BooleanField(help_text="Otherwise it is merely the most alike.")
    can_merge = serializers.BooleanField()


class FlagsSerializer(serializers.Serializer[Any]):
    concerns = serializers.ListField(child=serializers.ChoiceField(Concern.choices))
    duplicates = DuplicateSerializer(many=True)
    reports = ReportSerializer(many=True)

    def get_attribute(self, question: Question) -> queries.QueueItem:
        return queries.queue_item(question)


class MergeSerializer(serializers.Serializer[Any]):
    into = serializers.PrimaryKeyRelatedField(
        queryset=Question.objects.all(), pk_field=serializers.IntegerField()
    )
    meanings = serializers.ListField(
        child=serializers.CharField(),
        max_length=MAX_OPTIONS,
        required=False,
        help_text="The other's option for each of the duplicate's. By default, its namesake.",
    )


class SameAsStarterSerializer(serializers.Serializer[Any]):
    starter = serializers.ChoiceField(KEYS, source="key")
    meanings = serializers.ListField(
        child=serializers.CharField(),
        max_length=MAX_OPTIONS,
        required=False,
        help_text="The starter's option for each of the question's. By default, its namesake.",
    )


class WordingSerializer(serializers.ModelSerializer[Question]):
    options = serializers.ListField(
        child=serializers.CharField(max_length=MAX_OPTION_LENGTH),
        max_length=MAX_OPTIONS,
        required=False,
        help_text="As many as the original has, in the same order.",
    )

    class Meta:
        model = Question
        fields = Question.TRANSLATED


class DraftSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    state = serializers.CharField(
        help_text="`asked`, `missing`, or else not asked until it is saved: `held` once it was "
        "withdrawn or the original changed, or `offered` by a merged duplicate."
    )
    wording = serializers.DictField()


class LanguageSerializer(serializers.Serializer[Any]):
    language = serializers.CharField(max_length=10)


class TranslationSerializer(LanguageSerializer):
    wording = WordingSerializer()
    version = serializers.IntegerField(
        required=False, help_text="The question's, as you read it. Refused if it has moved on."
    )
    means_the_same = serializers.BooleanField(
        default=False, help_text="Needed if the question has answers, or the two seem to differ."
    )
    keep_answers = serializers.BooleanField(
        default=False, help_text="Reword a starter's translation although it has been answered."
    )


class ModeratedQuestionSerializer(OwnQuestionSerializer):
    flags = FlagsSerializer(read_only=True)
    is_starter = serializers.SerializerMethodField()
    translations = serializers.DictField(
        child=WordingSerializer(), read_only=True, help_text="Those that are asked, by language."
    )

    class Meta(OwnQuestionSerializer.Meta):
        fields = [*OwnQuestionSerializer.Meta.fields, "why", "restates_usage", "origin", "flags"]
        fields += ["may_be_guessed", "homes_if_yes", "homes_if_no", "is_starter", "translations"]
        read_only_fields = [name for name in fields if name not in operations.EDITABLE]

    def get_is_starter(self, question: Question) -> bool:
        return is_starter(question)


class NewQuestionSerializer(ModeratedQuestionSerializer):
    language = serializers.CharField(
        required=False,
        validators=[translating.check_offered],
        help_text="One of the study's. By default, the main one.",
    )


class GuessWordingSerializer(serializers.ModelSerializer[Question]):
    class Meta:
        model = Question
        fields = ["homes_if_yes", "homes_if_no"]


class QueueFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(list(queries.LISTS.items()), default=Status.PENDING)
    search = serializers.CharField(max_length=200, default="", allow_blank=True)


class RejectionSerializer(serializers.Serializer[Any]):
    rule = serializers.ChoiceField(Rule.choices)
    note = serializers.CharField(max_length=300, default="", allow_blank=True)


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    moderator = serializers.EmailField(source="moderator.email", allow_null=True)

    class Meta:
        model = Decision
        fields = ["question", "action", "changes", "other", "moderator", "decided_at"]


EDITS = ModeratedQuestionSerializer(partial=True)


@extend_schema_view(
    list=extend_schema(summary="The queue", parameters=[QueueFilterSerializer]),
    retrieve=extend_schema(summary="A question, whatever its status"),
)
class ModeratedQuestions(ReadOnlyModelViewSet[Any], ForRole):
    role = Role.MODERATOR
    serializer_class = ModeratedQuestionSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Question]:
        if self.action != "list":
            return queries.with_queue_details(Question.objects.all())
        return queries.questions_in_list(
            **validated(QueueFilterSerializer, self.request.query_params)
        )

    @extend_schema(
        summary="Add an expert's question, which opens at once", request=NewQuestionSerializer
    )
    def create(self, request: Request) -> Response:
        draft = NewQuestionSerializer(data=request.data).draft(
            origin=Origin.EXPERT, language=main_language()
        )
        added = operations.add(draft, by=self.user, now=timezone.now())
        return Response(self.get_serializer(added).data, status.HTTP_201_CREATED)

    @extend_schema(summary="Edit a question")
    def partial_update(self, request: Request, pk: int) -> Response:
        """Once it has answers, its meaning is frozen: use `replace`."""
        return self._decide(operations.edit, self._edited())

    @extend_schema(summary="Approve a question, with any edits", request=EDITS)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: int) -> Response:
        return self._decide(operations.approve, self._edited())

    @extend_schema(summary="Reject a question", request=RejectionSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: int) -> Response:
        question, reason = self.get_object(), validated(RejectionSerializer, request.data)
        return self._decide(operations.reject, question, **reason)

    @extend_schema(summary="Stop asking a question", request=None)
    @action(detail=True, methods=["post"])
    def retire(self, request: Request, pk: int) -> Response:
        return self._decide(operations.retire, self.get_object())

    @extend_schema(summary="Take back a rejection, a retirement or a merge", request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: int) -> Response:
        return self._decide(operations.reopen, self.get_object())

    @extend_schema(summary="Merge a duplicate into another", request=MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: int) -> Response:
        duplicate, target = self.get_object(), validated(MergeSerializer, request.data)
        return self._decide(merging.merge, duplicate, **target)

    @extend_schema(summary="Merge a question into a starter", request=SameAsStarterSerializer)
    @action(detail=True, methods=["post"], url_path="same-as-starter")
    def same_as_starter(self, request: Request, pk: int) -> Response:
        """The starter is turned on if it is off. `reopen` undoes the merge."""
        question, said = self.get_object(), validated(SameAsStarterSerializer, request.data)
        return self._decide(starters.merge_into_starter, question, **said)

    @extend_schema(summary="Reword a starter that has answers", request=EDITS)
    @action(detail=True, methods=["post"])
    def reword(self, request: Request, pk: int) -> Response:
        """It keeps its answers, so the new wording must mean the same."""
        return self._decide(operations.reword, self._edited())

    @extend_schema(summary="Go on asking a reported or suspicious question", request=None)
    @action(detail=True, methods=["post"])
    def keep(self, request: Request, pk: int) -> Response:
        return self._decide(operations.keep, self.get_object())

    @extend_schema(summary="Retire a question, and ask its edited form afresh", request=EDITS)
    @action(detail=True, methods=["post"])
    def replace(self, request: Request, pk: int) -> Response:
        added = operations.replace(self._edited(), by=self.user, now=timezone.now())
        return Response(self.get_serializer(added).data)

    @extend_schema(
        summary="Let households see guesses about a yes/no question",
        request=GuessWordingSerializer,
    )
    @action(detail=True, methods=["post"])
    def guesses(self, request: Request, pk: int) -> Response:
        """Each phrase completes “looks like homes that …”. Without one, the question is quoted."""
        question, wording = self.get_object(), validated(GuessWordingSerializer, request.data)
        return self._decide(operations.allow_guesses, question, **wording)

    @extend_schema(summary="Stop showing guesses about a question", responses=serializer_class)
    @guesses.mapping.delete
    def stop_guesses(self, request: Request, pk: int) -> Response:
        return self._decide(operations.stop_guesses, self.get_object())

    @extend_schema(
        summary="Its wordings in the other languages", responses=DraftSerializer(many=True)
    )
    @action(detail=True, pagination_class=None)
    def wordings(self, request: Request, pk: int) -> Response:
        return Response(DraftSerializer(translating.drafts(self.get_object()), many=True).data)

    @extend_schema(
        summary="Add or change a wording", request=TranslationSerializer, responses=serializer_class
    )
    @wordings.mapping.post
    def translate(self, request: Request, pk: int) -> Response:
        """Once homes have answered it, its meaning is frozen: use `set-apart` first."""
        question, given = self.get_object(), validated(TranslationSerializer, request.data)
        question.version = given.pop("version", question.version)
        return self._decide(translating.save, question, **given)

    @extend_schema(summary="Stop asking a question in one language", request=LanguageSerializer)
    @action(detail=True, methods=["post"], url_path="withdraw-wording")
    def withdraw_wording(self, request: Request, pk: int) -> Response:
        return self._decide_on_language(translating.withdraw)

    @extend_schema(summary="Set a wrong translation's answers apart", request=LanguageSerializer)
    @action(detail=True, methods=["post"], url_path="set-apart")
    def set_apart(self, request: Request, pk: int) -> Response:
        """The wording is withdrawn, and becomes a retired question that has those answers."""
        return self._decide_on_language(translating.set_apart)

    @extend_schema(summary="Correct the language of the original", request=LanguageSerializer)
    @action(detail=True, methods=["post"])
    def relabel(self, request: Request, pk: int) -> Response:
        return self._decide_on_language(translating.relabel)

    def _decide_on_language(self, decision: Callable[..., object]) -> Response:
        question, given = self.get_object(), validated(LanguageSerializer, self.request.data)
        return self._decide(decision, question, **given)

    def _decide(
        self, decision: Callable[..., object], question: Question, **given: Any
    ) -> Response:
        """Make the decision, and respond with the question as it then stands."""
        decision(question, **given, by=self.user, now=timezone.now())
        return self.retrieve(self.request)

    def _edited(self) -> Question:
        return self.serializer_class(self.get_object(), self.request.data, partial=True).draft()


class Decisions(ForRole, ListAPIView[Decision]):
    """The moderation log, newest first."""

    role = Role.MODERATOR
    queryset = decisions()
    serializer_class = DecisionSerializer
