"""Against a real mail server."""

import pytest

from households import mail
from households.models import Subscription
from tests import services
from tests.factories import NOW, UserFactory


@pytest.fixture
def server(db, settings, service):
    server = service(services.mail_server())
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    mail.choose(UserFactory(), "news", wanted=True)
    return server


def send_if_unsent():
    for subscription in Subscription.objects.filter(sent_at=None):
        mail.send(subscription, "audits/email/news", {"announces_audit": True}, now=NOW)


def test_a_server_that_hangs_up_after_taking_a_letter_gets_no_second(server):
    server.after_taking = lambda connection: connection.abort()
    send_if_unsent()
    send_if_unsent()
    assert len(server.letters) == 1


def test_a_letter_waits_for_a_server_that_is_down(server, settings):
    settings.EMAIL_PORT = services.free_port()
    with pytest.raises(ConnectionRefusedError):
        send_if_unsent()
    settings.EMAIL_PORT = server.port
    send_if_unsent()
    assert len(server.letters) == 1
