"""Meters, and who lives at them."""

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from households.models import Household
from meters.formats.options import MAX_ID_LENGTH


class Meter(models.Model):
    """One of the utility's meters, or the one that a household's own readings go to."""

    class Ruling(models.TextChoices):
        NONE = "", _("Counted while its readings are plausible")
        INCLUDED = "included", _("Always counted")
        EXCLUDED = "excluded", _("Never counted")

    identifier = models.CharField(max_length=MAX_ID_LENGTH)
    # None is the utility. An id that a household brings can never collide with the utility's.
    owner = models.ForeignKey(Household, models.CASCADE, null=True, related_name="own_meters")
    # An operator's word on whether it belongs in averages and models.
    ruling = models.CharField(max_length=10, choices=Ruling, default=Ruling.NONE, blank=True)
    ruled_at = models.DateTimeField(null=True, db_index=True)
    moved_in = models.DateField(null=True)  # when its present customer came, as the utility says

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
    # When the utility's sign-in last named this meter for the household.
    confirmed_on = models.DateField(null=True)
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


class Erasure(models.Model):
    """Days of a meter that were erased at a household's wish, and that no import brings back."""

    meter = models.ForeignKey(Meter, models.CASCADE, related_name="erasures")
    start = models.DateField(null=True)  # None: from the meter's first reading
    end = models.DateField(null=True)  # excluded. None: until another household links the meter
    erased_at = models.DateTimeField()
    # The wrong household had linked the meter. The row stays, so that no restore repeats it.
    lifted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Erasure at meter {self.meter_id}"


class Invitation(models.Model):
    """A meter's one-time code. Using it deletes it."""

    meter = models.OneToOneField(Meter, models.CASCADE, related_name="invitation")
    code = models.CharField(max_length=20, unique=True)

    def __str__(self) -> str:
        return f"Invitation for meter {self.meter_id}"


class CancelledLink(models.Model):
    """A link that an operator removed, and that the utility's sign-in must not make again."""

    household = models.ForeignKey(Household, models.CASCADE)
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="cancelled_links")

    def __str__(self) -> str:
        return f"Household {self.household_id} not at meter {self.meter_id}"


class WrongCode(models.Model):
    """A failed guess, kept for as long as it counts against the limit."""

    household = models.ForeignKey(Household, models.CASCADE)
    address = models.CharField(max_length=45)
    tried_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Wrong code at {self.tried_at}"
