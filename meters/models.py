from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from households.models import Household
from meters.formats.readings import MAX_ID_LENGTH


class Meter(models.Model):
    identifier = models.CharField(max_length=MAX_ID_LENGTH)
    # None is the utility. An id that a household brings can never collide with the utility's.
    owner = models.ForeignKey(Household, models.CASCADE, null=True, related_name="own_meters")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "identifier"], name="one_id_for_each_owner"),
            models.UniqueConstraint(
                fields=["identifier"], condition=Q(owner=None), name="one_id_for_the_utility"
            ),
        ]

    def __str__(self) -> str:
        return self.identifier


class Occupancy(models.Model):
    """The days on which a meter measured this household. Every read of usage is bounded by it."""

    household = models.ForeignKey(Household, models.CASCADE, related_name="occupancies")
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="occupancies")
    start = models.DateField(null=True)  # None: from the meter's first reading
    end = models.DateField(null=True)  # excluded
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(start__lte=F("end")), name="moves_in_before_out"),
            models.UniqueConstraint(
                fields=["meter"], condition=Q(end=None), name="one_household_at_a_meter"
            ),
            models.UniqueConstraint(
                fields=["household"], condition=Q(end=None), name="one_meter_for_a_household"
            ),
        ]

    def __str__(self) -> str:
        return f"Household {self.household_id} at meter {self.meter_id}"


class Invitation(models.Model):
    """A meter's one-time code. Using it deletes it."""

    meter = models.OneToOneField(Meter, models.CASCADE, related_name="invitation")
    code = models.CharField(max_length=20, unique=True)

    def __str__(self) -> str:
        return f"Invitation for meter {self.meter_id}"


class WrongCode(models.Model):
    """A failed guess, kept for as long as it counts against the limit."""

    household = models.ForeignKey(Household, models.CASCADE)
    address = models.CharField(max_length=45)
    tried_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Wrong code at {self.tried_at}"


class Import(models.Model):
    """One file's readings. They count once it is published, and the newest wins."""

    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, db_index=True)
    started_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class MeterDay(models.Model):
    source = models.ForeignKey(Import, models.CASCADE)
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField(db_index=True)
    import_kwh = models.FloatField()
    export_kwh = models.FloatField()
    import_seconds = models.IntegerField()
    intervals = models.BinaryField()  # see meters.days.PACKED

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["meter", "day", "source"], name="one_day_in_an_import")
        ]

    def __str__(self) -> str:
        return f"Meter {self.meter_id} on {self.day}"


class Bill(models.Model):
    """A reading for a period longer than a day."""

    source = models.ForeignKey(Import, models.CASCADE)
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="bills")
    start = models.DateTimeField()
    end = models.DateTimeField()
    first_day = models.DateField()
    last_day = models.DateField()
    kwh = models.FloatField()
    is_export = models.BooleanField()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="bill_has_length")
        ]

    def __str__(self) -> str:
        return f"Meter {self.meter_id} from {self.first_day} to {self.last_day}"
