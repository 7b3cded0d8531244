import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.utils import timezone

from energyminder.server.children import MIGRATE, TOWN, WEB, obey_parent
from jobs.models import Lane


class Command(BaseCommand):
    help = "One of the processes that `serve` and `work` start. It ends when its input closes."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", choices=[WEB, MIGRATE, *Lane.values, *[TOWN] * settings.DEMO])
        parser.add_argument("listener", type=int, nargs="?")

    def handle(self, *, role: str, listener: int, **options: Any) -> None:
        # Each role imports only what it runs.
        if role == WEB:
            from energyminder.server import web

            server = web.server()
            obey_parent(stop=lambda: setattr(server, "should_exit", True))
            server.run(sockets=[socket.socket(fileno=listener)])
        elif role == MIGRATE:
            obey_parent(stop=lambda: os._exit(0))  # each migration is a transaction
            call_command("migrate", verbosity=0)
        elif role == TOWN:
            from energyminder.demo import build

            obey_parent(stop=lambda: os._exit(0))  # it is one transaction
            build.build(now=timezone.now())
        else:
            from jobs import worker

            obey_parent(stop=worker.stop, leave=worker.asked_to_leave.set)
            worker.work(Lane(role))
