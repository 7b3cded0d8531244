"""Changing the study's state. It is a draft, then open, then closed."""

from collections.abc import Callable, Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from households.models import ConsentText, Study, Wording
from households.queries import current_consent_text, current_study, locked_study

CLOSED = gettext_lazy("The study is closed, and its data and audits no longer change.")


def save_consent_text(wordings: Mapping[str, Wording], *, now: datetime) -> None:
    """Store the wordings as a new version if any differs, and note that an operator checked them.

    The first is the original, which is shown to those whose language has none.
    """
    current = current_consent_text().wordings
    languages = {*wordings, *current_study().languages}
    if any(_lines(wordings.get(each)) != _lines(current.get(each)) for each in languages):
        (language, original), *others = wordings.items()
        ConsentText.objects.create(**original, language=language, translations=dict(others))
    Study.objects.update(consent_checked_at=now)


def _lines(wording: Wording | None) -> dict[str, list[str]]:
    """Return a wording without its kind of line break, which a browser changes."""
    return {name: text.splitlines() for name, text in (wording or {}).items()}


@transaction.atomic
def lock_time_zone(zone: ZoneInfo) -> None:
    """Lock the zone in which readings are about to be cut into days. Refuse if it has changed."""
    if (study := locked_study()).zone != zone:
        raise ValidationError(_("The study's time zone has just changed. Please try again."))
    unlocked = Study.objects.filter(time_zone_locked=False)
    unlocked.update(time_zone=study.chosen_zone, time_zone_locked=True)


def unlock_time_zone() -> None:
    Study.objects.filter(time_zone_locked=True).update(time_zone_locked=False)


@transaction.atomic
def open_study(*, now: datetime) -> None:
    """Open a draft, or reopen a closed study, which calls off its purge."""
    study = locked_study()
    if study.purge_at and (study.purged_at or study.purge_at <= now):
        raise ValidationError(_("This study's retention period is over, so it cannot be reopened."))
    study.opened_at, study.closed_at = study.opened_at or now, None
    study.save(update_fields=["opened_at", "closed_at"])


@transaction.atomic
def close_study(*, now: datetime) -> None:
    study = locked_study()
    if study.closed_at:
        raise ValidationError(_("The study is closed already."))
    study.closed_at = now
    study.save(update_fields=["closed_at"])


def is_closed() -> bool:
    return current_study().closed_at is not None


def refuse_if_closed(study: Study) -> None:
    if study.closed_at:
        raise ValidationError(CLOSED)


def unless_closed(condition: Callable[[datetime], object]) -> Callable[[datetime], object]:
    """Limit a job's schedule to a study that is not closed. For jobs that refit or send."""
    return lambda now: not is_closed() and condition(now)
