from households.access import has_role
from households.models import Role
from jobs import queries
from jobs.relay import EditionConsumer


class JobsConsumer(EditionConsumer):
    edition = staticmethod(queries.edition)

    def is_allowed(self) -> bool:
        return has_role(self.scope["user"], Role.ANALYST)
