from django.core.checks import Tags
from django.core.management.commands import migrate


class Command(migrate.Command):
    # The other checks are of the code, and load every page.
    requires_system_checks = [Tags.compatibility, Tags.database]
