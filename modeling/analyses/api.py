"""Starting, following and downloading analyses, for analysts."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

import jobs.operations
from households.api import AnyAccept, ForRole
from households.models import Role
from modeling.analyses import files, operations, queries
from modeling.analyses.report import Report
from modeling.models import Analysis

FILE_NAME = OpenApiParameter(
    "name",
    str,
    "path",
    pattern=r"^[a-z0-9-]+\.[a-z]+$",
    description=f"One of {', '.join(files.NAMES)}, or a figure's, like figure-cutoffs.svg.",
)


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    status = serializers.ChoiceField(Analysis.Status.choices, read_only=True)
    progress = serializers.FloatField(source="job.progress", read_only=True, help_text="0 to 1.")
    cancel_requested = serializers.BooleanField(source="job.cancel_requested", read_only=True)

    class Meta:
        model = Analysis
        read_only_fields = ["refusal", "households", "supported", "created_at"]
        fields = [
            "id",
            *operations.SETTINGS,
            "status",
            "progress",
            "cancel_requested",
            *read_only_fields,
        ]


class AnalysisDetailSerializer(AnalysisSerializer):
    summary = serializers.SerializerMethodField(help_text="`summary.json`, once it is done.")

    class Meta(AnalysisSerializer.Meta):
        fields = [*AnalysisSerializer.Meta.fields, "summary"]

    def get_summary(self, analysis: Analysis) -> dict[str, Any] | None:
        return files.summary(Report(analysis)) if analysis.status == Analysis.Status.DONE else None


class RepeatSerializer(serializers.Serializer[Any]):
    seed = serializers.IntegerField(required=False, help_text="By default, the same.")


@extend_schema_view(
    list=extend_schema(summary="All analyses, newest first"),
    retrieve=extend_schema(summary="An analysis' progress or summary"),
)
class Analyses(ListModelMixin, RetrieveModelMixin, ViewSetMixin, ForRole):
    role = Role.ANALYST
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Analysis]:
        return queries.analyses()

    def get_serializer_class(self) -> type[AnalysisSerializer]:
        return AnalysisSerializer if self.action == "list" else AnalysisDetailSerializer

    @extend_schema(summary="Start an analysis")
    def create(self, request: Request) -> Response:
        settings = self.get_serializer(data=request.data)
        settings.is_valid(raise_exception=True)
        return self._started(operations.start(Analysis(**settings.validated_data), by=self.user))

    @extend_schema(
        summary="Run it again on the same snapshot",
        request=RepeatSerializer,
        responses={201: AnalysisDetailSerializer},
    )
    @action(detail=True, methods=["post"])
    def repeat(self, request: Request, pk: int) -> Response:
        earlier, settings = self.get_object(), RepeatSerializer(data=request.data)
        settings.is_valid(raise_exception=True)
        seed = settings.validated_data.get("seed", earlier.seed)
        return self._started(operations.repeat(earlier, seed=seed, by=self.user))

    @extend_schema(summary="Cancel it", request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: int) -> Response:
        """A running analysis stops within a few seconds."""
        jobs.operations.cancel(self.get_object().job, now=timezone.now())
        return self.retrieve(request)

    @extend_schema(
        summary="One of a finished analysis' files",
        parameters=[FILE_NAME],
        responses={(200, "*/*"): OpenApiTypes.BINARY, (200, "application/json"): dict},
    )
    @action(detail=True, url_path="files/<str:name>", content_negotiation_class=AnyAccept)
    def file(self, request: Request, pk: int, name: str) -> FileResponse:
        return files.download_response(self.get_object(), name)

    def _started(self, analysis: Analysis) -> Response:
        return Response(self.get_serializer(analysis).data, status.HTTP_201_CREATED)
