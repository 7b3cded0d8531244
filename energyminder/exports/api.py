"""The API for asking for an export and downloading it."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSetMixin

from energyminder.exports import operations, storage
from energyminder.models import Disclosure, Export
from households.api import AnyAccept, ForRole, token_or_password_required
from households.models import Role
from jobs.models import Status


class ExportSerializer(serializers.ModelSerializer[Export]):
    status = serializers.ChoiceField(Status.choices, source="job.status")
    is_available = serializers.SerializerMethodField(help_text="Whether it can be downloaded now.")

    class Meta:
        model = Export
        fields = ["id", "status", "is_available", "hourly", "created_at"]

    def get_is_available(self, export: Export) -> bool:
        return storage.is_available(export)


class ExportOptionsSerializer(serializers.Serializer[Any]):
    hourly = serializers.BooleanField(
        default=False, help_text="Add the hourly readings of the homes whose consent covers them."
    )


@extend_schema_view(
    list=extend_schema(summary="The exports of the last day"),
    retrieve=extend_schema(summary="Whether an export is ready"),
)
class Exports(ListModelMixin, RetrieveModelMixin, ViewSetMixin, ForRole):
    role = Role.ANALYST
    serializer_class = ExportSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Export]:
        return storage.recent(now=timezone.now())

    @extend_schema(
        summary="Prepare a pseudonymous snapshot of the study",
        request=ExportOptionsSerializer,
        responses={201: ExportSerializer},
    )
    def create(self, request: Request) -> Response:
        options = ExportOptionsSerializer(data=request.data)
        options.is_valid(raise_exception=True)
        export = operations.request_export(
            by=self.user, now=timezone.now(), **options.validated_data
        )
        return Response(self.get_serializer(export).data, status.HTTP_201_CREATED)

    @extend_schema(summary="Download it", responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, content_negotiation_class=AnyAccept)
    @token_or_password_required
    def file(self, request: Request, pk: int) -> FileResponse:
        """It is personal data, and every download is logged."""
        return operations.download(
            self.get_object(), by=self.user, channel=Disclosure.Channel.API, now=timezone.now()
        )
