from households.access import has_role
from households.models import Role
from jobs.relay import EditionConsumer
from questions import triage


class QueueConsumer(EditionConsumer):
    edition = staticmethod(triage.edition)

    def is_allowed(self) -> bool:
        return has_role(self.scope["user"], Role.MODERATOR)
