"""An import's life: written unseen, published in one step, and perhaps undone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from pathlib import PurePath
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common.db import note_growth
from common.file_messages import in_words
from common.progress import Progress
from common.tables.messages import Message
from households.models import Household, User
from households.queries import current_study, locked_study
from households.study.operations import lock_time_zone, refuse_if_closed, unlock_time_zone
from meters.formats.readings import Readings
from meters.imports import circuits, erasure, repeats, writing
from meters.imports.contradictions import Contradiction, contradicted_meters
from meters.imports.queries import StoredReadings, report_of
from meters.models import Bill, Erasure, Import, Meter, MeterDay, Occupancy
from meters.queries import published_imports

OWN_METER = "own"
READING_SHARE = 0.7  # of the time that an import takes, for showing progress
ABANDONED_AFTER = timedelta(hours=2)


class IfContradicted(Enum):
    """What to do with a meter of whose stored readings a file contradicts most."""

    REPLACE = auto()
    REFUSE = auto()  # all of the files
    HOLD = auto()  # for an operator, and store the other meters


@dataclass(frozen=True)
class Stored:
    """The outcome of `store_readings`."""

    imports: list[Import]
    is_new: bool  # otherwise all of them had been stored before
    held: list[str]  # meters
    unused: list[circuits.NothingUsed]  # files that change nothing, and so were not stored


def store_readings(
    files: Iterable[Readings],
    progress: Progress = lambda share: None,
    *,
    owner: Household | None = None,
    channel: str = Import.Channel.COMMAND,
    by: User | None = None,
    if_contradicted: IfContradicted = IfContradicted.REPLACE,
) -> Stored:
    """Store all of the files or none, later ones correcting earlier ones.

    A household has one meter of its own, whatever ids its files name.
    """
    batch, started_at = _Batch(owner, channel, by, progress), timezone.now()
    try:
        for readings in files:
            if owner:
                readings = readings.as_one_meter(readings.meters, OWN_METER)
            batch.add(readings, if_contradicted)
        if batch.drafts and owner is None:
            note_growth(Meter, MeterDay, Bill)
        with transaction.atomic():
            locked_study()
            _publish(batch.sources, owner, batch.zone, started_at, as_written=batch.is_in_order())
            _drafts().filter(pk__in=batch.to_hold).update(held_at=timezone.now())
    except BaseException:
        _erase(_drafts().filter(pk__in=batch.drafts))
        raise
    return Stored(
        batch.sources, is_new=bool(batch.drafts), held=batch.held_meters, unused=batch.unused
    )


def would_contradict(readings: Readings, owner: Household | None) -> list[str]:
    """Return the meters for which storing this file needs approval. Raises NothingUsed."""
    earlier = StoredReadings.before(readings, owner)
    return contradicted_meters(circuits.completed(readings, earlier), earlier)


def held_imports() -> QuerySet[Import]:
    """Return the imports that wait for an operator, oldest first."""
    return (
        Import.objects.filter(published_at=None, undone_at=None)
        .exclude(held_at=None)
        .order_by("pk")
    )


@transaction.atomic
def accept(source: Import) -> None:
    """Let an import that was held replace what is stored."""
    zone = locked_study().zone
    if not held_imports().filter(pk=source.pk).exists():
        raise ValidationError(_("Those readings have been decided on already."))
    _publish([source], None, zone, source.started_at, as_written=False)


@transaction.atomic
def undo(source: Import, *, now: datetime) -> None:
    """Take an import back. What it replaced counts again; `clear_away` then erases its rows."""
    refuse_if_closed(locked_study())
    if not _kept().filter(pk=source.pk).exists():
        raise ValidationError(_("That import has been undone already."))
    source.published_at, source.undone_at = None, now
    source.save(update_fields=["published_at", "undone_at"])
    repeats.let_go(source)
    free_time_zone()


@transaction.atomic
def free_time_zone() -> None:
    """Unlock the study's time zone if no readings are left that were cut into days by it."""
    if locked_study().time_zone_locked and not _kept().exists():
        unlock_time_zone()


def leftovers(*, now: datetime) -> QuerySet[Import]:
    """Return the imports that were undone or killed, and whose hidden rows are still there."""
    has_rows = (Exists(model.objects.filter(source=OuterRef("pk"))) for model in writing.TABLES)
    undone = Import.objects.exclude(undone_at=None).filter(Q(*has_rows, _connector=Q.OR))
    return undone | _drafts().filter(started_at__lt=now - ABANDONED_AFTER)


def clear_away(*, now: datetime) -> None:
    """Erase the rows of the `leftovers`."""
    _erase(leftovers(now=now))


@dataclass
class _Batch:
    """Files that are written one by one, and that count only once all of them are."""

    owner: Household | None
    channel: str
    by: User | None
    progress: Progress
    zone: ZoneInfo = field(default_factory=lambda: current_study().zone)
    sources: list[Import] = field(default_factory=list)  # to publish, in this order
    drafts: list[int] = field(default_factory=list)
    to_hold: list[int] = field(default_factory=list)
    held_meters: list[str] = field(default_factory=list)
    has_known_file: bool = False
    unused: list[circuits.NothingUsed] = field(default_factory=list)
    began_after: dict[int, datetime | None] = field(default_factory=lambda: _utilitys_order())

    def is_in_order(self) -> bool:
        """Say whether all files are new, and would follow just what they were compared with."""
        are_new = not self.has_known_file
        return are_new and self.began_after == _utilitys_order()

    def add(self, given: Readings, if_contradicted: IfContradicted) -> None:
        earlier = StoredReadings.before(given, self.owner, self.sources)
        try:
            whole = circuits.completed(given, earlier)
        except circuits.NothingUsed as error:
            self.unused.append(error)
            return
        is_checked = if_contradicted != IfContradicted.REPLACE
        if is_checked and (meters := contradicted_meters(whole, earlier)):
            if if_contradicted == IfContradicted.REFUSE:
                raise Contradiction(given.name, meters)
            held = self._written(given.only(meters), whole.only(meters), held_imports(), meters)
            self.to_hold.append(held.pk)
            self.held_meters += meters
            rest = set(given.meters) - set(meters)
            if not len(given := given.only(rest)):
                return
            whole = whole.only(rest)
        alike = published_imports().filter(owner=self.owner, channel__in=_alike(self.channel))
        ours = Import.objects.filter(pk__in=[each.pk for each in self.sources])
        source = self._written(given, whole, alike | ours)
        self.sources = [*(each for each in self.sources if each != source), source]

    def _written(
        self, given: Readings, whole: Readings, known: QuerySet[Import], held: Sequence[str] = ()
    ) -> Import:
        """Return a known import with the same readings, or else write a new draft."""
        digest = (whole if len(whole) else given).summary.digest
        if source := known.filter(digest=digest).first():
            self.has_known_file |= not held
            return source
        source = Import.objects.create(
            name=PurePath(given.name).name[-255:],
            owner=self.owner,
            channel=self.channel,
            by=self.by,
            digest=digest,
            report=report_of(given, self.zone) | ({"held": held} if held else {}),
        )
        self.drafts.append(source.pk)
        # A held import's place is not known yet, and a household's may be deleted outright.
        is_apart = bool(held or self.owner)
        after = [] if is_apart else [*self.began_after, *(each.pk for each in self.sources)]
        for share in writing.write(source, whole, self.zone, after):
            self.progress(share)
        return source


def _alike(channel: str) -> list[str]:
    """Return the channels that can stand in for this one. Typed entries never do for a file."""
    typed = Import.Channel.TYPED
    return [each for each in Import.Channel.values if (each == typed) == (channel == typed)]


def _utilitys_order() -> dict[int, datetime | None]:
    return dict(published_imports().filter(owner=None).values_list("pk", "published_at"))


def _drafts() -> QuerySet[Import]:
    return Import.objects.filter(published_at=None, undone_at=None, held_at=None)


def _kept() -> QuerySet[Import]:
    return published_imports() | held_imports()


def _erase(imports: QuerySet[Import]) -> None:
    """Erase their rows, and the meters that only they had named. An undone one stays in the log.

    A meter with an invitation is only hidden, so that its letter works again if it comes back.
    """
    if not imports:
        return
    for source in imports:
        writing.erase(source)
        if not source.undone_at:
            source.delete()
    with transaction.atomic():
        # Another import may have made its meters, and not yet have written to them.
        if not _drafts().exists():
            uses = [
                model.objects.filter(meter=OuterRef("pk"))
                for model in (*writing.TABLES, Occupancy, Erasure)
            ]
            Meter.objects.filter(
                *(~Exists(use) for use in uses), invitation=None, ruling=""
            ).delete()


@transaction.atomic
def _publish(
    sources: list[Import],
    owner: Household | None,
    zone: ZoneInfo,
    started_at: datetime,
    *,
    as_written: bool,
) -> None:
    """Make these imports count. One that was stored before becomes the newest.

    They go on sharing rows only if they take the place that they were written for.
    """
    lock_time_zone(zone)
    refuse_if_closed(locked_study())
    if owner is None:
        erasure.catch_up(since=started_at)
    if list(published_imports().filter(owner=owner).reverse()[: len(sources)]) == sources[::-1]:
        return
    if not as_written:
        for source in sources:
            repeats.stand_alone(source)
    now = timezone.now()
    for position, source in enumerate(sources):
        source.published_at = now + timedelta(microseconds=position)
        still_there = Import.objects.filter(pk=source.pk, undone_at=None)
        if not still_there.update(published_at=source.published_at):
            raise ValidationError(in_words(Message("import_undone")))
