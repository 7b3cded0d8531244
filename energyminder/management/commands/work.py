import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import CommandError
from django.db import connections

from energyminder.checks import refuse_another_folder, refuse_if_unsafe
from energyminder.server.children import Child
from energyminder.server.supervisor import Supervisor
from households.management.base import StudyCommand
from jobs.models import Lane


class Command(StudyCommand):
    help = "Run workers without pages, until stopped. Any number of these can run at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "lanes",
            nargs="*",
            metavar="LANE",
            help=f"up to one worker for each that is named; by default {', '.join(Lane.values)}",
        )

    def handle(self, *, lanes: list[str], **options: Any) -> None:
        if unknown := set(lanes) - set(Lane.values):
            raise CommandError(f"{min(unknown)} is not a lane: {', '.join(Lane.values)}.")
        refuse_if_unsafe()
        refuse_another_folder()
        connections.close_all()
        if Lane.LONG in lanes and Lane.EXPORTS not in lanes:
            lanes.append(Lane.EXPORTS)  # whoever has named the lanes counts on `long` for exports
        workers = [Child(lane) for lane in lanes or Lane.values]
        with suppress(KeyboardInterrupt), Supervisor(workers):
            self.stdout.write(f"EnergyMinder is working on {', '.join(w.role for w in workers)}")
            self.stdout.flush()
            signal.pause()
