import subprocess
import sys
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(name: str) -> Path:
    if not (SHARED / name).exists():
        sys.exit(f"Skipped: this benchmark needs ../shared/{name}.")
    return SHARED / name


def write_crowd_study(folder: Path, *options: str) -> None:
    command = [sys.executable, "-B", shared("tools/crowd_study.py"), folder, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class Targets:
    def __init__(self) -> None:
        self.missed = 0

    def check(self, figure: str, met: bool, target: str) -> None:
        self.missed += not met
        print(f"{'ok    ' if met else 'MISSED'} {figure} (target: {target})", flush=True)

    def exit(self) -> None:
        sys.exit(1 if self.missed else 0)
