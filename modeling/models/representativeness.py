"""The stored comparison of those who take part with all of the utility's meters."""

from django.db import models


class SampleCheck(models.Model):
    """The newest such comparison. It holds only figures that passed the privacy gate."""

    revision = models.CharField(max_length=64)  # of the data that it saw
    table = models.JSONField(null=True)  # a `Table`; None while the utility has sent no readings

    def __str__(self) -> str:
        return f"Sample check {self.revision[:12]}"
