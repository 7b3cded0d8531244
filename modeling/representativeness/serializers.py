"""The comparison with all meters, as the API gives it."""

from typing import Any

from rest_framework import serializers


class MeanUsageSerializer(serializers.Serializer[Any]):
    meters = serializers.IntegerField(help_text="Rounded down.")
    mean_kwh = serializers.FloatField(help_text="In 30 days, rounded.")


class SampleSerializer(serializers.Serializer[Any]):
    usage = MeanUsageSerializer()
    percent = serializers.IntegerField(help_text="Its difference from the mean of all meters.")
    chance_low = serializers.IntegerField(help_text="Of 99% of random samples of its size.")
    chance_high = serializers.IntegerField()
    differs = serializers.BooleanField(help_text="Whether it lies outside that range.")


class RepresentativenessSerializer(serializers.Serializer[Any]):
    start = serializers.DateField()
    end = serializers.DateField(help_text="Excluded.")
    all_meters = MeanUsageSerializer(source="figures.everyone", allow_null=True)
    samples = serializers.DictField(
        source="figures.samples",
        child=SampleSerializer(allow_null=True),
        help_text="By group. Null where the privacy gate withholds one.",
    )
    differences = serializers.ListField(child=serializers.CharField(), help_text="In words.")
