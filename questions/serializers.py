"""The serializers that more than one feature's API uses."""

from copy import copy
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common.formatting import active_language
from questions import values
from questions.links.reading import suggested_by_wording
from questions.models import Link, Outcome, Question, Report, Verdict
from questions.numbers import LARGEST
from questions.queries import missing_languages


def validated(serializer: type[serializers.BaseSerializer[Any]], data: Any) -> dict[str, Any]:
    """Return a request's data as this serializer reads it, or refuse the request with 400."""
    given = serializer(data=data)
    given.is_valid(raise_exception=True)
    return given.validated_data


class NumberField(serializers.FloatField):
    """A finite number. DRF's own field also takes true, false, "nan" and "inf"."""

    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if isinstance(data, bool) or not abs(number) <= LARGEST:
            self.fail("invalid")
        return number


class ChoiceSerializer(serializers.Serializer[Any]):
    value = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]


class ShownWordingSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    text = serializers.CharField()
    unit = serializers.CharField()
    options = serializers.ListField(child=serializers.CharField())
    fingerprint = serializers.CharField(help_text="Send it back with the answer.")

    def get_attribute(self, question: Question) -> dict[str, Any]:
        return vars(question.worded) | {"fingerprint": question.fingerprint(active_language())}


class QuestionSerializer(serializers.ModelSerializer[Question]):
    minimum = NumberField(required=False, allow_null=True)
    maximum = NumberField(required=False, allow_null=True)
    options = serializers.ListField(
        child=serializers.CharField(max_length=values.MAX_OPTION_LENGTH),
        max_length=values.MAX_OPTIONS,
        required=False,
    )
    choices = serializers.SerializerMethodField(
        help_text="The values that an answer can have. Empty for a number."
    )
    language = serializers.CharField(read_only=True, help_text="Of `text`, `unit` and `options`.")
    wording = ShownWordingSerializer(
        read_only=True, help_text="What to show: the wording in my language, or else the original."
    )

    class Meta:
        model = Question
        read_only_fields = ["key", "version", "category", "language", "wording"]
        fields = [
            *["id", "text", "kind", "unit", "minimum", "maximum", "options", "choices"],
            *read_only_fields,
        ]

    @extend_schema_field(ChoiceSerializer(many=True))
    def get_choices(self, question: Question) -> list[dict[str, Any]]:
        return [{"value": value, "label": text} for value, text in values.buttons(question).items()]

    def draft(self, **fields: Any) -> Question:
        """Validate, and return the unsaved question for an operation to decide on."""
        self.is_valid(raise_exception=True)
        draft = copy(self.instance) if isinstance(self.instance, Question) else Question(**fields)
        for name, value in self.validated_data.items():
            setattr(draft, name, value)
        values.clean_question(draft)
        return draft


class CoverSerializer(serializers.ModelSerializer[Question]):
    wording = ShownWordingSerializer(read_only=True)

    class Meta:
        model = Question
        fields = ["id", "text", "wording"]


class OwnQuestionSerializer(QuestionSerializer):
    rejected_for = serializers.CharField(read_only=True, help_text="A `Rule`, or empty.")
    merged_into = serializers.IntegerField(source="merge.into_id", read_only=True, allow_null=True)
    answered = serializers.IntegerField(read_only=True, default=0, help_text="By how many homes.")
    verdict = serializers.ChoiceField(Verdict.choices, source="in_force.verdict", read_only=True)
    outcome = serializers.ChoiceField(
        Outcome.choices,
        source="in_force.outcome",
        read_only=True,
        help_text="The verdict, unless it is known to be `new` or `covered` by another question.",
    )
    covered_by = CoverSerializer(
        source="in_force.open_cover",
        read_only=True,
        allow_null=True,
        help_text="The question that already says the same, while that one is being asked.",
    )
    suggested_link = serializers.SerializerMethodField(
        help_text="What the wording suggests. It counts while `link` is empty."
    )
    missing_languages = serializers.SerializerMethodField(
        help_text="The study's languages in which it has no wording, and so is not asked."
    )

    class Meta(QuestionSerializer.Meta):
        read_only_fields = [
            *QuestionSerializer.Meta.read_only_fields,
            *["status", "rejected_for", "rejection_note", "created_at"],
            *["merged_into", "answered", "verdict", "outcome", "covered_by"],
            *["link", "suggested_link", "missing_languages"],
        ]
        fields = list(dict.fromkeys([*QuestionSerializer.Meta.fields, *read_only_fields]))

    @extend_schema_field(serializers.ChoiceField(Link.choices, allow_null=True))
    def get_suggested_link(self, question: Question) -> Link | None:
        return suggested_by_wording(question).link

    def get_missing_languages(self, question: Question) -> list[str]:
        return missing_languages(question)


class ReportSerializer(serializers.ModelSerializer[Report]):
    class Meta:
        model = Report
        fields = ["rule", "note"]
        extra_kwargs = {"note": {"default": ""}}
