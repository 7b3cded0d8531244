"""The product as an operator runs it: real commands, and a real server on loopback."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

MANAGE = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]


class Installation:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "energyminder.settings",
            "ENERGYMINDER_DATA": str(folder / "data"),
            "DATABASE_URL": "",
            **variables,
        }

    def run(self, *arguments, check=True, **variables):
        result = subprocess.run(
            [*MANAGE, *arguments],
            cwd=self.folder,
            env=self.environment | variables,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert not (check and result.returncode), result.stderr
        return result

    def sql(self, statement):
        file = self.folder / "data/energyminder.sqlite3"
        with closing(sqlite3.connect(file, timeout=20)) as db, db:
            return db.execute(statement).fetchall()

    @contextmanager
    def serving(self, command="serve"):
        with (
            (self.folder / "server.log").open("w") as log,
            subprocess.Popen(
                [*MANAGE, command, "--port", "0"],
                cwd=self.folder,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            ) as server,
        ):
            try:
                ready = re.search(r"http://[\d.:]+", server.stdout.readline())
                assert ready, self.log
                server.url = ready[0]
                yield server
            finally:
                server.terminate()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return result
