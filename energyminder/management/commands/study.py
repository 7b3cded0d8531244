from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from common.tables.writing import write_rows
from energyminder.setup import operations as setup
from households.languages.operations import choose_for_study
from households.management.base import StudyCommand
from households.queries import current_study
from households.study import operations as study_operations
from questions.starters import operations as starters
from questions.starters.queries import available_keys, listing


class Command(StudyCommand):
    help = (
        "Print the study's state, or open it, close it, or purge a closed one's personal data now. "
        "`study starters` lists the starter questions, or turns them on and off. "
        "`study languages` lists the study's languages, or sets them."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "action",
            nargs="?",
            choices=["open", "close", "purge", "starters", "languages"],
            help="Without one, it prints the state.",
        )
        parser.add_argument(
            "languages", nargs="*", metavar="CODE", help="after `languages`, the main one first"
        )
        parser.add_argument("--yes", action="store_true", help="a purge cannot be undone")
        change = parser.add_argument_group("with `starters`").add_mutually_exclusive_group()
        change.add_argument("--on", nargs="*", metavar="KEY", help="ask these, or all twelve")
        change.add_argument("--drop", nargs="+", metavar="KEY", help="their answers are kept")
        change.add_argument(
            "--only-seeds", action="store_true", help="keep only the paper's six seeds"
        )

    def handle(self, *, action: str | None, yes: bool, **options: Any) -> None:
        on, drop, only_seeds = options["on"], options["drop"], options["only_seeds"]
        if action != "starters" and (on is not None or drop or only_seeds):
            raise CommandError("--on, --drop and --only-seeds go with `study starters`.")
        if action != "languages" and options["languages"]:
            raise CommandError(f"`study {action}` takes no {options['languages'][0]!r}.")
        match action:
            case "languages":
                self._choose_languages([code.lower() for code in options["languages"]])
                return
            case "starters":
                self._choose_starters(on, drop, only_seeds)
                return
            case "open":
                study_operations.open_study(now=timezone.now())
            case "close":
                setup.close(now=timezone.now())
            case "purge" if not yes:
                raise CommandError(
                    "This erases all homes' data for good. If you are sure, add --yes."
                )
            case "purge":
                from energyminder.privacy import retention  # here, since it loads pandas

                with self.progress("Purging") as progress:
                    retention.purge(progress, now=timezone.now())
        study = current_study()
        said = f"The study is {study.state}"
        if when := study.purged_at or study.purge_at:
            day = timezone.localdate(when, study.zone)
            said += f". Its personal data {'was' if study.purged_at else 'will be'} purged on {day}"
        self.stdout.write(f"{said}.")

    def _choose_languages(self, codes: list[str]) -> None:
        if codes:
            choose_for_study(codes[0], codes[1:])
        write_rows(self.stdout, [["language", "name"], *current_study().languages.items()])

    def _choose_starters(
        self, on: list[str] | None, drop: list[str] | None, only_seeds: bool
    ) -> None:
        """Make the change, if there is one, and print each starter's state."""
        now = timezone.now()
        if only_seeds:
            starters.keep_only_seeds(by=None, now=now)
        elif drop:
            starters.choose(drop=drop, by=None, now=now)
        elif on is not None:
            starters.choose(on=on or available_keys(), by=None, now=now)
        rows = ([each.question.key, each.state, each.answered] for each in listing())
        write_rows(self.stdout, [["key", "state", "answers"], *rows])
