"""What an analyst does with a trial. Its design is fixed from the moment that it starts."""

from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common import privacy_gate
from households.models import Household, User
from households.queries import current_study
from meters.usage import coverage
from modeling.fits.queries import answers_with_cards
from modeling.groups.queries import current_grouping
from modeling.methods.trials.results import CONTROL
from modeling.models import Guess
from modeling.patterns.queries import shown_patterns
from trials import queries
from trials.models import Arm, Page, Rollout, Trial
from trials.models.design import CONTROL_NAME

NEED_A_GUESS = (Page.DAY_SHAP, Page.DAY_TEXT)  # the other views also draw a day without one


class ConflictingTrials(Exception):
    """A rollout would reach homes of other trials, and the analyst has not said whether it may."""

    def __init__(self, rollout: Rollout, trials: dict[Trial, int]) -> None:
        self.rollout, self.trials = rollout, trials


@transaction.atomic
def save_draft(trial: Trial, arms: Sequence[Arm]) -> None:
    """Store a draft with a control and these `arms`, unless someone changed it meanwhile.

    The trial's `version` is the one that was edited.
    """
    if trial.pk:
        trial.version = _lock_draft(trial, trial.version).version + 1
        trial.arms.all().delete()
    trial.preview, trial.grouping = None, current_grouping()
    trial.save()
    control = Arm(name=CONTROL_NAME, kind=Arm.Kind.CONTROL)
    for position, arm in enumerate([control, *arms], start=CONTROL):
        arm.pk, arm.trial, arm.position = None, trial, position
        arm.save()


@transaction.atomic
def discard(trial: Trial, *, version: int) -> None:
    """Delete a draft, if it is still the `version` that the analyst saw."""
    _lock_draft(trial, version).delete()


@transaction.atomic
def start(trial: Trial, *, version: int, now: datetime) -> None:
    """Fix a draft's design, if it is still the `version` that the analyst saw.

    A job then assigns the households.
    """
    stored = _lock_draft(trial, version)
    if problem := obstacle(stored, now=now):
        raise ValidationError(problem)
    Trial.objects.filter(pk=trial.pk).update(started_at=now)
    _keep_only_offered_wordings(stored)


def _keep_only_offered_wordings(trial: Trial) -> None:
    """Give all arms the same languages and original, so that a later language favours none."""
    main, *others = current_study().languages
    for arm in trial.arms.exclude(text=""):
        arm.make_original(main)
        arm.translations = {language: arm.translations[language] for language in others}
        arm.save()


def obstacle(trial: Trial, *, now: datetime) -> str:
    """Return why a draft cannot start, or "" if it can."""
    arms, today = list(trial.arms.all()), queries.today_at(now)
    needed = privacy_gate.MIN_HOMES * len(arms)
    if trial.start < today:
        return _("Its first day has passed. Choose today or a later one.")
    if not settings.SENDS_MAIL and any(arm.channel == Arm.Channel.EMAIL for arm in arms):
        return _(
            "An arm goes by email, but this site sends none. Ask the operator, or use the portal."
        )
    if lacking := queries.languages_lacking(arms):
        return _(
            "Every text needs a wording in each of the study's languages, or the arms would not "
            "be compared fairly. Some have none in: %(names)s."
        ) % {"names": ", ".join(lacking)}
    audience = queries.audience(trial.audience)
    if (homes := audience.count()) < needed:
        counts = {"arms": len(arms), "needed": needed, "homes": homes}
        return _("%(arms)s arms need %(needed)s homes, and %(homes)s would take part.") % counts
    if variants := [arm for arm in arms if arm.page]:
        for rival in queries.unstopped_trials().filter(arms__kind=Arm.Kind.PAGE):
            if rival.overlaps(trial):
                return _("“%(name)s” varies a page in the same weeks.") % {"name": rival.name}
    for arm in variants:
        if not count_reached(arm, audience):
            return _why_unseen(arm)
    return ""


def stop(run: Trial | Rollout, *, now: datetime) -> None:
    """End a trial's or a rollout's messages and variants.

    A stopped trial is still scored on its whole period, or one could stop on a lucky day.
    """
    if queries.today_at(now) >= run.period.end:
        raise ValidationError(_("It has run to its end, so there is nothing to stop."))
    type(run).objects.filter(pk=run.pk, stopped_at=None).update(stopped_at=now)


@transaction.atomic
def roll_out(
    trial: Trial,
    group: int | None,
    position: int,
    *,
    enters_trials: bool | None = None,
    by: User,
    now: datetime,
) -> Rollout:
    """Give a proven arm to a group, or to all if that is None, for as long as the trial ran.

    Raises `ConflictingTrials` if it would reach households of other trials, unless `enters_trials`
    says whether it may.
    """
    stored, today = Trial.objects.select_for_update().get(pk=trial.pk), queries.today_at(now)
    if stored.is_mailing:
        raise ValidationError(_("Only an operator can post reports to the control as well."))
    savings = stored.report.savings if stored.report else []
    if (group, position) not in [(each.group, each.arm) for each in savings]:
        raise ValidationError(_("That arm has not been shown to save electricity in these homes."))
    arm = stored.arms.get(position=position)
    if arm.channel == Arm.Channel.EMAIL and not settings.SENDS_MAIL:
        raise ValidationError(_("This arm goes by email, but this site sends none."))
    rollout = Rollout(
        arm=arm, group=group, start=today, weeks=stored.weeks, created_by=by, created_at=now
    )
    if any(_collide(rollout, other) for other in queries.rollouts_during(rollout)):
        raise ValidationError(_("Some of these homes are in a rollout already. Stop that first."))
    if trials := queries.conflicting_trials(rollout):
        if enters_trials is None:
            raise ConflictingTrials(rollout, trials)
        rollout.enters_trials = enters_trials
    rollout.save()
    return rollout


def _collide(one: Rollout, other: Rollout) -> bool:
    """Say whether two rollouts would give a household two arms of a trial, or two variants."""
    if one.arm.trial_id == other.arm.trial_id:
        return one.group == other.group or None in (one.group, other.group)
    shared = queries.households_for(one).filter(pk__in=queries.households_for(other))
    return bool(one.arm.page and other.arm.page) and shared.exists()


def _why_unseen(arm: Arm) -> str:
    if arm.page == Page.PLAIN_AUDIT:
        words = _("No home could see “%(name)s”: none with an account has an audit yet.")
    elif arm.page in NEED_A_GUESS:
        words = _("No home could see “%(name)s”: none with an account has a guess about its day.")
    else:
        words = _("No home could see “%(name)s”: none with an account has readings by the hour.")
    return words % {"name": arm.name}


def _lock_draft(trial: Trial, version: int) -> Trial:
    stored = Trial.objects.select_for_update().filter(pk=trial.pk, started_at=None).first()
    if stored is None:
        raise ValidationError(_("This trial is no longer a draft, so nothing was changed."))
    if stored.version != version:
        raise ValidationError(_("Someone has changed this draft. Look at it again first."))
    return stored


def count_reached(arm: Arm, households: QuerySet[Household]) -> int:
    """Count those of these households that would notice an arm.

    A page shows its variant only where it has something to tell.
    """
    households = households.filter(pk__in=queries.reachable(arm))
    if not arm.page:
        return households.count()
    if arm.page == Page.PLAIN_AUDIT:
        return households.filter(pk__in=answers_with_cards().values("household")).count()
    if arm.page in NEED_A_GUESS:
        guesses = Guess.objects.filter(pattern__in=shown_patterns(), says_yes__isnull=False)
        return households.filter(pk__in=guesses.values("household")).count()
    return len(coverage.newest_fine_days(households))
