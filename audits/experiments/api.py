"""Experiments on feedback and their results, for analysts."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.viewsets import ViewSetMixin

from audits.experiments import queries
from audits.models import Experiment
from households.api import ForRole
from households.models import Role


class ExperimentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    started_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)
    turnout = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many have finished, not yet, or declined."
    )
    winner = serializers.CharField(
        allow_null=True, help_text="The view that was clearly preferred, once it has ended."
    )
    memory = serializers.DictField(
        allow_null=True, help_text="Six regressions, each view against the SHAP-style one."
    )
    conjoint = serializers.DictField(
        allow_null=True, help_text="Each level's effect on being chosen, and its odds ratio."
    )

    def to_representation(self, instance: Experiment) -> dict[str, Any]:
        return super().to_representation(queries.summary(instance))


@extend_schema_view(
    list=extend_schema(summary="The experiments on feedback, newest first"),
    retrieve=extend_schema(summary="An experiment and its results"),
)
class Experiments(ListModelMixin, RetrieveModelMixin, ViewSetMixin, ForRole):
    role = Role.ANALYST
    queryset = queries.experiments()
    serializer_class = ExperimentSerializer
    lookup_value_converter = "int"
