"""Lists of meters and their total savings, for analysts."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import CreateModelMixin, ListModelMixin, RetrieveModelMixin
from rest_framework.viewsets import ViewSetMixin

from common.file_messages import in_words
from common.tables.errors import BadFile
from households.api import ForRole
from households.models import Role
from households.queries import current_study
from jobs.models import Status
from modeling.models import FROM_1971_TO_2099, SavingsList
from modeling.savings import operations, queries, wording
from modeling.savings.changes_file import read_pasted
from modeling.savings.results import NoTotal


class SavingSerializer(serializers.Serializer[Any]):
    expected_kwh = serializers.FloatField(help_text="Without the change, scaled up for gaps.")
    low = serializers.FloatField(help_text="Of its 80% range.")
    high = serializers.FloatField()
    kwh = serializers.FloatField(help_text="What was used, scaled up for gaps.")


class ListTotalSerializer(serializers.Serializer[Any]):
    homes = serializers.IntegerField()
    left_out = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")
    saving = SavingSerializer(allow_null=True, help_text="Null if none may be shown.")
    why_none = serializers.ChoiceField([each.value for each in NoTotal], allow_null=True)
    verdict = serializers.CharField(allow_null=True, help_text="saved, used_more or unclear.")
    mean_days = serializers.IntegerField()
    allows_for_weather = serializers.BooleanField()
    allows_for_others = serializers.BooleanField()
    warning = serializers.CharField(default=wording.WARNING)


class SavingsListSerializer(serializers.ModelSerializer[SavingsList]):
    changes = serializers.CharField(write_only=True, help_text="Lines of `meter,day`.")
    end = serializers.DateField(
        required=False,
        validators=FROM_1971_TO_2099,
        help_text="Excluded. The readings' by default.",
    )
    status = serializers.ChoiceField(Status.choices, source="job.status", read_only=True)
    total = ListTotalSerializer(read_only=True, allow_null=True)

    class Meta:
        model = SavingsList
        fields = ["id", "name", "changes", "end", "listed", "created_at", "status", "total"]
        read_only_fields = ["listed", "created_at"]


@extend_schema_view(
    list=extend_schema(summary="The lists of meters, newest first"),
    create=extend_schema(summary="Work out what a list of meters saved"),
    retrieve=extend_schema(summary="A list of meters, with its total"),
)
class SavingsLists(ListModelMixin, CreateModelMixin, RetrieveModelMixin, ViewSetMixin, ForRole):
    role = Role.ANALYST
    queryset = queries.savings_lists()
    serializer_class = SavingsListSerializer
    lookup_value_converter = "int"

    def perform_create(self, serializer: serializers.BaseSerializer[SavingsList]) -> None:
        given = serializer.validated_data
        try:
            changes = read_pasted("changes", given["changes"], current_study().zone)
            started = operations.start(given["name"], changes, given.get("end"), by=self.user)
        except BadFile as error:
            problem = in_words(error.message)
            raise serializers.ValidationError({"changes": [problem]}) from error
        serializer.instance = started
