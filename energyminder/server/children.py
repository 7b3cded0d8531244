"""The processes that `serve` and `work` start, and how a parent tells them to end."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from jobs.models import Lane

logger = logging.getLogger(__name__)

SECONDS_BEFORE_A_RESTART = 2
SECONDS_TO_STOP = 8
WEB, MIGRATE, TOWN = "web", "migrate", "town"  # the roles beside the lanes
# Once it has freed a large block, glibc keeps freed memory for reuse, unless it is given a limit.
# The quick worker never leaves, and would keep 30 MB from loading the language model.
VARIABLES = {Lane.QUICK.value: {"MALLOC_TRIM_THRESHOLD_": str(128 * 1024)}}


@dataclass
class Child:
    """A lane's worker, or a web process. A thread would slow every page."""

    role: str
    listener: int | None = None  # the socket that a web process serves
    process: "subprocess.Popen[bytes] | None" = None
    rests_until: float = 0

    def start(self) -> None:
        """Start the process, unless it runs or has only just died."""
        if self.is_running() or time.monotonic() < self.rests_until:
            return
        shared = [] if self.listener is None else [self.listener]
        variables = VARIABLES.get(self.role, {}) | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "energyminder", "child", self.role, *map(str, shared)],
            stdin=subprocess.PIPE,
            bufsize=0,
            pass_fds=shared,
            env=os.environ | variables,
            # Ctrl-C is for the parent. A new session would do too, but Linux then ignores `nice`.
            process_group=0,
        )

    def is_running(self) -> bool:
        if self.process and (status := self.process.poll()) is not None:
            stop([self])
            if status:
                logger.error("The %s process ended (%s)", self.role, status)
                self.rests_until = time.monotonic() + SECONDS_BEFORE_A_RESTART
        return self.process is not None

    def ask_to_leave(self) -> None:
        """Have a worker end once the job in its hands is done."""
        if self.process and self.process.stdin:
            with suppress(BrokenPipeError):  # it has left already
                self.process.stdin.write(b".")


def stop(children: Sequence[Child]) -> None:
    """End the children now. A worker queues its job again."""
    deadline = time.monotonic() + SECONDS_TO_STOP
    processes = [child.process for child in children if child.process]
    for process in processes:
        if process.stdin:
            process.stdin.close()
    for process in processes:
        try:
            process.wait(deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
    for child in children:
        child.process = None


def run_apart(role: str) -> None:
    """Do a one-off task in a child, or this process would hold its memory for good.

    If it fails, it has said why, and this process fails too.
    """
    child = Child(role)
    child.start()
    try:
        if child.process and child.process.wait():
            sys.exit(1)
    finally:
        stop([child])


def obey_parent(*, stop: Callable[[], None], leave: Callable[[], None] = lambda: None) -> None:
    """In a child, call `leave` when asked to, and `stop` once its input closes.

    That also happens when the parent is killed, so the child cannot outlive it.
    """

    def listen() -> None:
        while os.read(sys.stdin.fileno(), 1):
            leave()
        stop()

    threading.Thread(target=listen, daemon=True).start()
