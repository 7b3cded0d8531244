from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from django.core.management import CommandError

from households.management.base import StudyCommand
from meters import codes, operations, queries
from meters.formats.spreadsheet import write_rows
from meters.models import Invitation


class Command(StudyCommand):
    help = "Print a CSV of unclaimed meters, their one-time codes and join links."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--reissue", metavar="METER", help="void this meter's code and print a new one"
        )

    def handle(self, *, reissue: str | None, **options: Any) -> None:
        invitations: Iterable[Invitation]
        invitations = [_reissue(reissue)] if reissue else operations.invite_unclaimed()
        rows = (
            [each.meter.identifier, codes.display(each.code), queries.join_link(each.code)]
            for each in invitations
        )
        write_rows(self.stdout, [["meter", "code", "link"], *rows])


def _reissue(identifier: str) -> Invitation:
    meter = queries.meters().filter(identifier=identifier).first()
    if meter is None:
        raise CommandError(f"There is no meter {identifier!r}.")
    return operations.reissue(meter)
