"""How far each household has come, where no other table says so."""

from django.db import models

from households.models import Household


class Milestones(models.Model):
    """Two things that a household has done, without times. One that has no row did neither.

    None means unknown: the household joined before this was recorded, and has not done it since.
    """

    household = models.OneToOneField(Household, models.CASCADE, primary_key=True)
    saw_audit = models.BooleanField(default=False, null=True)  # in kWh or in percent
    came_back = models.BooleanField(default=False, null=True)  # on a day after it joined

    def __str__(self) -> str:
        return f"Milestones of household {self.household_id}"
