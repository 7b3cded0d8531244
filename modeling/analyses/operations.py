"""Starting and deleting an analysis, the same way from a page, the API and a command."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from common.progress import Progress
from households.models import User
from jobs.models import UNFINISHED
from jobs.operations import enqueue_for
from jobs.running import run_here
from modeling.analyses import snapshots
from modeling.analyses.tasks import run_analysis
from modeling.models import Analysis, Snapshot

MAX_UNFINISHED = 20
SETTINGS = ["start", "end", "answers", "seed", "trees"]


@transaction.atomic
def start(draft: Analysis, *, by: User) -> Analysis:
    """Validate and store a draft, and queue its job."""
    _check(draft)
    if Analysis.objects.filter(job__status__in=UNFINISHED).count() >= MAX_UNFINISHED:
        raise ValidationError(
            _("%(most)s analyses are waiting already. Let one finish, or cancel one.")
            % {"most": MAX_UNFINISHED}
        )
    draft.started_by = by
    enqueue_for(run_analysis, draft)
    return draft


def repeat(earlier: Analysis, *, seed: int, by: User) -> Analysis:
    """Start an analysis on the snapshot of an earlier one, whatever has arrived since."""
    if earlier.snapshot is None:
        raise ValidationError(_("This analysis has not read any data yet."))
    if obstacle := snapshots.obstacle(earlier.snapshot):
        raise ValidationError(obstacle)
    settings = {name: getattr(earlier, name) for name in SETTINGS} | {"seed": seed}
    return start(Analysis(**settings, snapshot=earlier.snapshot), by=by)


def run_now(draft: Analysis, progress: Progress) -> Analysis:
    """Validate and store a draft, and run it in this process."""
    _check(draft)
    run_here(run_analysis, draft, progress)
    return draft


@transaction.atomic
def delete(analysis: Analysis) -> None:
    """Delete an analysis that has ended, and its snapshot unless another run uses that."""
    if analysis.job.is_unfinished:
        raise ValidationError(_("Cancel this analysis before you delete it."))
    analysis.delete()
    if analysis.snapshot_id:
        Snapshot.objects.filter(pk=analysis.snapshot_id, analysis=None).delete()


def _check(draft: Analysis) -> None:
    draft.clean_fields(exclude={field.name for field in Analysis._meta.fields} - set(SETTINGS))
    draft.clean()
