"""Keeping worker processes alive for as long as the server runs."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKS = 2
SECONDS_TO_STOP = 10


@contextmanager
def workers(lanes: Iterable[str]) -> Iterator[None]:
    """Run one worker for each lane, in its own process: a thread would slow every page."""
    children = {lane: _start(lane) for lane in lanes}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(SECONDS_BETWEEN_CHECKS):
            for lane, child in children.items():
                if child.poll() is not None:
                    logger.error("The %s worker ended (%s); restarting it", lane, child.returncode)
                    _stop(child)
                    children[lane] = _start(lane)

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            _stop(child)


def _start(lane: str) -> subprocess.Popen[bytes]:
    # The worker stops when its input closes, so it cannot outlive even a killed server.
    # Its own session keeps Ctrl-C for the server, which then stops it in order.
    command = [sys.executable, "-P", "-m", "energyminder", "work", lane]
    same_imports = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, env=same_imports, start_new_session=True
    )


def _stop(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
