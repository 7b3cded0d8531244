from django.core.management import CommandParser
from django.core.management.commands import makemessages


class Command(makemessages.Command):
    help = "Bring the catalogues in energyminder/locale up to date. Run it in a checkout."

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=shipped"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(
            add_location="file",
            no_obsolete=True,
            no_wrap=True,
            ignore_patterns=["benchmarks", "data", "tests"],
        )
