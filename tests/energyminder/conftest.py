from types import SimpleNamespace

import pytest
from django.core.signing import Signer

from households.mail import subscriptions
from tests.support import everything
from tests.support.factories import HouseholdFactory, UserFactory


@pytest.fixture
def world(transactional_db):
    built = everything.build()
    owner, objects = built.owner, built.objects
    signed = Signer(salt=subscriptions.SALT).sign(str(objects["subscription"]))
    objects |= {"code": "ABC", "topic": "news", "file": "report.html", "signed": signed}
    objects["language"] = "en"
    users = {
        "visitor": None,
        "household": owner.user,
        "neighbour": HouseholdFactory().user,
        "unconsenting": HouseholdFactory(consented_at=None).user,
        **{
            role: UserFactory(**{f"is_{role}": True})
            for role in ["moderator", "analyst", "operator"]
        },
    }
    return SimpleNamespace(objects=objects, users=users)
