import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

ENERGYMINDER = [sys.executable, "-m", "energyminder"]
ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"


def shared(name: str) -> Path:
    if not (SHARED / name).exists():
        sys.exit(f"Skipped: this benchmark needs ../shared/{name}.")
    return SHARED / name


def write_crowd_study(folder: Path, *options: str) -> None:
    command = [sys.executable, "-B", shared("tools/crowd_study.py"), folder, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def scratch_study() -> Iterator[None]:
    """Work in an empty folder, far from any real study."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"ENERGYMINDER_DATA": "data", "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ |= {"DJANGO_SETTINGS_MODULE": "energyminder.settings", "PYTHONPATH": str(ROOT)}
        yield


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float


def run(*command: str) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return Run(output, time.perf_counter() - started, usage.ru_maxrss / 1024)


class Targets:
    def __init__(self) -> None:
        self.missed = 0

    def check(self, figure: str, met: bool, target: str) -> None:
        self.missed += not met
        print(f"{'ok    ' if met else 'MISSED'} {figure} (target: {target})", flush=True)

    def exit(self) -> None:
        sys.exit(1 if self.missed else 0)
