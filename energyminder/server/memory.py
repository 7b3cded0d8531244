"""How much memory the site may use, and so which lanes must take turns."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings

from jobs.models import Lane

MB_FOR_ALL_LANES = 1800
# A slow lane is paired with a slow one, so that no brief job waits for a long fit.
PAIRS = [(Lane.FITS, Lane.EXPORTS), (Lane.LONG, Lane.ANALYSES)]


def rivals() -> dict[Lane, Lane]:
    """Return, for each lane that must take turns, the one that it cannot run beside."""
    if int(settings.MEMORY_MB or megabytes()) >= MB_FOR_ALL_LANES:
        return {}
    return dict(PAIRS) | {other: one for one, other in PAIRS}


@cache
def megabytes(root: Path = Path("/")) -> int:
    """Return the machine's memory, or the limit of this container or service if that is less."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limits = [installed]
    for file in _limit_files(root):
        with suppress(OSError, ValueError):  # it is absent, or says "max"
            limits.append(int(file.read_text()))
    return min(limits) // 2**20


def _limit_files(root: Path) -> Iterator[Path]:
    """Yield where Linux may keep a limit on this process' control group, or on one above it."""
    memberships = root / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else []:
        _, controller, group = line.split(":", 2)
        if name := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
            own = Path(group.lstrip("/"))
            for each in [own, *own.parents]:
                yield root / "sys/fs/cgroup" / controller / each / name
