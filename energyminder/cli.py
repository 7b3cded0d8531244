"""The `energyminder` command, which is also `manage.py`."""

import atexit
import gc
import io
import os
import sys
from importlib.metadata import version

from django.core.management import execute_from_command_line
from django.db import OperationalError


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(version("energyminder"))
        return
    if sys.argv[1:2] == ["demo"]:
        os.environ["ENERGYMINDER_DEMO"] = "true"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are files, whatever the locale
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "energyminder.settings")
    # Searching the libraries for garbage, at the start and at the exit, took a third of a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        execute_from_command_line()
    except OperationalError as error:
        sys.exit(f"The database failed: {str(error).splitlines()[0]}")
