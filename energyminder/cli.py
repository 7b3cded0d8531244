"""The `energyminder` command, which is also `manage.py`."""

import io
import os
import sys
from importlib.metadata import version

from django.core.management import execute_from_command_line


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(version("energyminder"))
        return
    if sys.argv[1:2] == ["demo"]:
        os.environ["ENERGYMINDER_DEMO"] = "true"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are files, whatever the locale
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "energyminder.settings")
    execute_from_command_line()
