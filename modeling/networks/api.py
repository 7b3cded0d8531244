"""The comparisons of the forest with neural networks, for analysts."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from households.api import ForRole
from households.models import Role
from modeling.networks import queries
from modeling.patterns.api import ExplainerSerializer, SkillSerializer


def _interval(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), help_text=help_text)


class ModelScoresSerializer(SkillSerializer):
    model = serializers.CharField(help_text="forest, cnn or inception_time.")
    accuracy_interval = _interval("95%.")
    gain_interval = _interval("95%, of its AUC less the forest's.")
    explainers = ExplainerSerializer(many=True, help_text="The better one comes first.")


class ComparedQuestionSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(help_text="Its key.")
    last_day = serializers.DateField()
    weeks = serializers.IntegerField()
    ensemble_size = serializers.IntegerField()
    epochs = serializers.IntegerField()
    seed = serializers.IntegerField()
    serving = serializers.CharField(allow_null=True, help_text="The network, if one serves.")
    models = ModelScoresSerializer(many=True)


class Networks(ForRole):
    """Each question's newest comparison of the forest with neural networks, for analysts."""

    role = Role.ANALYST
    serializer_class = ComparedQuestionSerializer
    pagination_class = None

    @extend_schema(summary="The compared models", responses=ComparedQuestionSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(self.get_serializer(queries.summaries(), many=True).data)
