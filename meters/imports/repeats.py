"""Storing a day once, though the utility sends it night after night.

An import that brings exactly what is newest for a meter's day only notes that row's id. Nothing
lies between the two in precedence, so the row counts the same under either, and no reader needs to
know. Before an import leaves its place in that order, the rows that it shares are sorted out.

Every change here holds the study's lock, as publishing, undoing and erasing do.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from common.arrays import Flags, Indices
from households.queries import locked_study
from meters.models import CircuitDay, Import, MeterDay, Repeat

DayTable = type[MeterDay | CircuitDay]

TABLES: tuple[DayTable, ...] = (MeterDay, CircuitDay)
IDS_IN_A_QUERY = 5000


def has_circuits(source: str) -> Q:
    """Return the condition that the import in this field gave circuits apart."""
    its = Q(source=OuterRef(source))
    repeated = Repeat.objects.filter(its, of_circuits=True)
    return Q(Exists(CircuitDay.objects.filter(its))) | Q(Exists(repeated))


@transaction.atomic
def note(table: DayTable, source: Import, days: pd.DataFrame, after: Sequence[int]) -> Flags:
    """Note which of these days are repeats, and flag them.

    `after` are the imports that this one will follow, oldest first.
    """
    is_repeat, ids = np.zeros(len(days), bool), []
    if not after:
        return is_repeat
    locked_study()
    newest = _newest(table, source, days, after)
    stored = table.objects.filter(pk__in=newest.id.tolist())
    fields = days.columns.difference(["meter_id", "day", "source_id"])
    contents = {pk: content for pk, *content in stored.values_list("pk", *fields)}
    given = days[fields].to_numpy(object).tolist()
    for position, pk in zip(newest.position.tolist(), newest.id.tolist(), strict=True):
        if contents[pk] == given[position]:
            is_repeat[position] = True
            ids.append(pk)
    if ids:
        _save(Repeat(source=source, of_circuits=table is CircuitDay), np.sort(ids))
    return is_repeat


@transaction.atomic
def let_go(source: Import) -> None:
    """Pass each of an import's rows that others repeat to one of them, and drop its own repeats."""
    locked_study()
    for table in TABLES:
        _hand_over(table, source)
    Repeat.objects.filter(source=source).delete()


@transaction.atomic
def stand_alone(source: Import) -> None:
    """Give an import rows of its own for all that it shares, so that it may take any place."""
    locked_study()
    for table in TABLES:
        own = _repeats(table).filter(source=source)
        for ids in [*map(_ids, own), _hand_over(table, source)]:
            for rows in _rows(table, ids):
                copies = rows.values(*_content_of(table))
                rows.bulk_create(table(source=source, **each) for each in copies)
    Repeat.objects.filter(source=source).delete()


def forget(rows: QuerySet[Any]) -> None:
    """Take out of all repeats these rows, which are about to be erased."""
    erased = _ids_of(rows)
    for repeat in _repeats_among(rows.model, erased):
        _take_out(repeat, erased)


def _newest(
    table: DayTable, source: Import, days: pd.DataFrame, after: Sequence[int]
) -> pd.DataFrame:
    """Return the `id` of the row that each day could repeat, with the day's `position`.

    It matters whether circuits came before or after a plain sum (see `circuits`), so no repeat
    reaches back past an import of the other kind.
    """
    theirs = Q(meter__in=days.meter_id.unique().tolist())
    theirs &= Q(day__range=(days.day.min(), days.day.max()))
    found = [
        (pk, meter, day.isoformat(), origin, each is table)
        for each in TABLES
        for pk, meter, day, origin in each.objects.filter(theirs).values_list(
            "pk", "meter", "day", "source"
        )
    ]
    rows = pd.DataFrame(found, columns=["id", "meter_id", "day", "source", "is_in_table"])
    imports = Import.objects.filter(pk__in=[source.pk, *rows.source.unique().tolist()])
    kept = imports.filter(undone_at=None).annotate(kind=has_circuits("pk"))
    kinds = dict(kept.values_list("pk", "kind"))
    ranks = {pk: rank for rank, pk in enumerate(after) if pk in kinds}
    is_alike = rows.source.map(kinds) == (table is CircuitDay or kinds.get(source.pk))
    rows = rows.assign(rank=rows.source.map(ranks), is_alike=is_alike).dropna(subset="rank")
    rows = rows[rows.is_in_table | ~rows.is_alike].sort_values("rank")
    rows = rows.drop_duplicates(["meter_id", "day"], keep="last")
    places = days[["meter_id", "day"]].assign(position=range(len(days)))
    return rows[rows.is_alike].merge(places)


def _hand_over(table: DayTable, source: Import) -> Indices:
    """Give each repeated row to the next import in precedence that has it. Return their ids."""
    left = own = _ids_of(table.objects.filter(source=source))
    next_first = F("source__published_at").asc(nulls_last=True), "source"
    for repeat in _repeats_among(table, own).order_by(*next_first):
        if len(taken := _take_out(repeat, left)):
            for rows in _rows(table, taken):
                rows.update(source=repeat.source_id)
            left = np.delete(left, left.searchsorted(taken))
    return np.setdiff1d(own, left, assume_unique=True)


def _take_out(repeat: Repeat, unwanted: Indices) -> Indices:
    """Remove these ascending ids from a repeat, and return those that it had."""
    ids = _ids(repeat)
    # `np.isin` would go through all of the unwanted, which may be a whole city's history.
    is_unwanted = unwanted.searchsorted(ids) < unwanted.searchsorted(ids, side="right")
    if is_unwanted.all():
        repeat.delete()
    elif is_unwanted.any():
        _save(repeat, ids[~is_unwanted])
    return ids[is_unwanted]


def _repeats(table: DayTable) -> QuerySet[Repeat]:
    return Repeat.objects.filter(of_circuits=table is CircuitDay)


def _repeats_among(table: DayTable, ids: Indices) -> QuerySet[Repeat]:
    """Return the repeats that may name any of these rows."""
    if not len(ids):
        return Repeat.objects.none()
    return _repeats(table).filter(first_id__lte=ids.max(), last_id__gte=ids.min())


def _rows(table: DayTable, ids: Indices) -> Iterator[QuerySet[Any]]:
    for low in range(0, len(ids), IDS_IN_A_QUERY):
        yield table.objects.filter(pk__in=ids[low : low + IDS_IN_A_QUERY].tolist())


def _content_of(table: DayTable) -> set[str]:
    return {field.attname for field in table._meta.fields} - {"id", "source_id"}


def _ids_of(rows: QuerySet[Any]) -> Indices:
    return np.sort(np.fromiter(rows.values_list("pk", flat=True).iterator(), np.int64))


def _ids(repeat: Repeat) -> Indices:
    return np.frombuffer(zlib.decompress(repeat.steps), "<i8").cumsum()


def _save(repeat: Repeat, ids: Indices) -> None:
    """Store ascending ids by their differences, which are so regular that they all but vanish."""
    repeat.first_id, repeat.last_id = int(ids[0]), int(ids[-1])
    repeat.steps = zlib.compress(np.diff(ids, prepend=0).astype("<i8").tobytes())
    repeat.save()
