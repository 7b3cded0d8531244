import signal
import socket
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connections

from energyminder.checks import refuse_if_unsafe
from energyminder.server import web
from energyminder.server.children import MIGRATE, WEB, Child, run_apart
from energyminder.server.supervisor import Supervisor
from households.models.study import Study, key_digest
from jobs.models import Lane

LOOPBACK = "127.0.0.1"
PORT = 8000
MOST_PROCESSES = 64


class Command(BaseCommand):
    help = "Migrate, then run the pages, websockets, jobs and schedule until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=PORT)
        parser.add_argument("--host", default=LOOPBACK, help="the address to listen on")
        parser.add_argument(
            "--web-processes", type=int, default=1, metavar="N", help="about one for each core"
        )
        parser.add_argument("--no-workers", action="store_true", help="`work` runs them elsewhere")

    def handle(
        self, *, host: str, port: int, web_processes: int, no_workers: bool, **options: Any
    ) -> None:
        if host not in (LOOPBACK, "localhost", "::1") and not settings.SITE_URL:
            raise CommandError(f"To listen on {host}, set ENERGYMINDER_URL to the site's address.")
        if not 1 <= web_processes <= MOST_PROCESSES:
            raise CommandError(f"--web-processes is from 1 to {MOST_PROCESSES}.")
        refuse_if_unsafe()
        # Stopping by signal takes the same orderly path as Ctrl-C.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as opened:
            own, *others = map(opened.enter_context, _reserve(host, port, web_processes))
            self.prepare()
            connections.close_all()
            server = web.server()
            for listener in (own, *others):
                listener.listen(server.config.backlog)
            children = [Child(WEB, listener.fileno()) for listener in others]
            children += [] if no_workers else map(Child, Lane.values)
            with Supervisor(children):
                address = f"[{host}]" if ":" in host else host
                url = settings.SITE_URL or f"http://{address}:{own.getsockname()[1]}"
                self.stdout.write(f"EnergyMinder is ready at {url}/ (Ctrl-C stops it)")
                self.stdout.flush()
                server.run(sockets=[own])

    def prepare(self) -> None:
        """Get the database ready, once the port is reserved."""
        run_apart(MIGRATE)
        if Study.objects.exclude(key_digest=key_digest()).update(key_digest=key_digest()):
            self.stderr.write(
                f"The secret key in {settings.DATA_DIR} is not the one that this study last ran "
                "with. Until that is back, everyone is signed out and pseudonyms differ."
            )


def _reserve(host: str, port: int, processes: int) -> list[socket.socket]:
    """Take the port first, so that a busy one is reported before any slow work."""
    try:
        alone = _bind(host, port, is_shared=False)
        if processes == 1:
            return [alone]
        with alone:
            port = alone.getsockname()[1]
        # The kernel deals connections out evenly. On one socket, one process took most of them.
        return [_bind(host, port, is_shared=True) for _ in range(processes)]
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try --port.") from error


def _bind(host: str, port: int, *, is_shared: bool) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, is_shared)
    listener.bind((host, port))
    return listener
