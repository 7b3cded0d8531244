"""What a set of files holds, with time that they cover twice counted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from meters import precedence
from meters.formats.readings import Readings, is_bill


@dataclass(frozen=True)
class Summary:
    meters: int
    start: datetime
    end: datetime
    import_kwh: float
    export_kwh: float
    skipped: list[str]


def summarise(files: Sequence[Readings]) -> Summary:
    rows = pd.concat([readings.rows for readings in files], ignore_index=True)
    exported = np.signbit(rows.kwh)
    return Summary(
        meters=rows.meter.nunique(),
        start=min(readings.start for readings in files),
        end=max(readings.end for readings in files),
        import_kwh=_total(rows[~exported]),
        export_kwh=_total(rows[exported]),
        skipped=[f"{each.file}: {reason}" for each in files for reason in each.skipped],
    )


def _total(rows: pd.DataFrame) -> float:
    total = 0.0
    for _, of_meter in rows.groupby("meter", observed=True):
        periods = np.abs(of_meter[["start", "end", "kwh"]].to_numpy(dtype=float))
        total += precedence.total(periods, is_bill=is_bill(of_meter).to_numpy())
    return round(total, 6)
