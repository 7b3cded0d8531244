import signal
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from energyminder import supervisor
from jobs import registry

LOOPBACK = "127.0.0.1"
PORT = 8000


class Command(BaseCommand):
    help = "Migrate, then run the pages, websockets, jobs and schedule until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=PORT)
        parser.add_argument("--host", default=LOOPBACK, help="the address to listen on")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if host not in (LOOPBACK, "localhost", "::1") and not settings.SITE_URL:
            raise CommandError(f"To listen on {host}, set ENERGYMINDER_URL to the site's address.")
        # Stopping by signal takes the same orderly path as Ctrl-C.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), _reserve(host, port) as listener:
            self.prepare()
            connections.close_all()
            config = uvicorn.Config(
                "energyminder.asgi:application",
                lifespan="off",
                log_level="warning",
                server_header=False,
                timeout_graceful_shutdown=5,
                ws_max_size=1024,
            )
            config.load()
            with supervisor.workers(registry.lanes_in_use()):
                listener.listen()
                address = f"[{host}]" if ":" in host else host
                url = settings.SITE_URL or f"http://{address}:{listener.getsockname()[1]}"
                self.stdout.write(f"EnergyMinder is ready at {url}/ (Ctrl-C stops it)")
                self.stdout.flush()
                uvicorn.Server(config).run(sockets=[listener])

    def prepare(self) -> None:
        call_command("migrate", verbosity=0)


def _reserve(host: str, port: int) -> socket.socket:
    """Take the port first, so that a busy one is reported before any slow work."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try --port.") from error
    return listener
