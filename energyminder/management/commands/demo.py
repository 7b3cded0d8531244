from argparse import ArgumentParser

from django.conf import settings
from django.core.management import CommandError

from energyminder.management.commands import serve
from energyminder.server.children import TOWN, Child, stop
from households.queries import current_study


class Command(serve.Command):
    help = "Serve a simulated town, from a database of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=serve.PORT)
        parser.set_defaults(host=serve.LOOPBACK, web_processes=1, no_workers=False)

    def prepare(self) -> None:
        if not settings.DEMO:
            raise CommandError("Start the demo with `energyminder demo` or `manage.py demo`.")
        super().prepare()
        if current_study().opened_at is None:
            self.stderr.write("Building the simulated town…", style_func=str)
            _build_town()


def _build_town() -> None:
    """Build it in a process of its own, or the pages would hold on to all that it fitted with."""
    builder = Child(TOWN)
    builder.start()
    try:
        if builder.process and builder.process.wait():
            raise CommandError("The simulated town could not be built.")
    finally:
        stop([builder])
