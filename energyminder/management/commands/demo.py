from argparse import ArgumentParser

from django.conf import settings
from django.core.management import CommandError

from energyminder.management.commands import serve
from energyminder.server.children import TOWN, run_apart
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
            run_apart(TOWN)
