from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from common.tables.writing import write_rows
from households.management.base import StudyCommand
from households.models import Study
from households.queries import current_study
from meters import queries
from meters.invitations.signals import letters_taken
from meters.models import Invitation
from meters.occupancies import operations as occupancies


class Command(StudyCommand):
    help = "Print a CSV of unclaimed meters, their one-time codes and join links."
    works_when_closed = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--reissue", metavar="METER", help="void this meter's code and print a new one"
        )

    def handle(self, *, reissue: str | None, **options: Any) -> None:
        invitations: Iterable[Invitation]
        invitations = [_reissue(reissue)] if reissue else occupancies.invite_unclaimed()
        write_rows(self.stdout, queries.mailing_rows(invitations))
        if invitations and not reissue:
            letters_taken.send(Invitation, now=timezone.now())
        if current_study().state == Study.State.DRAFT:
            note = "The study is a draft. These links work once you have run `study open`."
            self.stderr.write(note, style_func=str)


def _reissue(identifier: str) -> Invitation:
    meter = queries.meters().filter(identifier=identifier).first()
    if meter is None:
        raise CommandError(f"There is no meter {identifier!r}.")
    return occupancies.reissue(meter)
