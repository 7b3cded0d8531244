from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from energyminder.celery import app
from jobs import worker
from jobs.models import Lane


class Command(BaseCommand):
    help = "Run one lane's jobs until standard input closes. `serve` starts this for you."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("lane", choices=Lane.values)

    def handle(self, *, lane: str, **options: Any) -> None:
        worker.work(app, Lane(lane))
