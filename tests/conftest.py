import io
import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from django.core.management import call_command
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from households.accounts import tokens
from households.study import operations as study
from jobs.models import Job, Status
from jobs.tasks import run_job
from modeling.neural import is_installed
from questions.models import Question
from questions.similarity import operations as similarity
from questions.similarity.catalogue import ENGLISH, MULTILINGUAL
from questions.similarity.encoder import Encoder
from tests.support import services
from tests.support.factories import NOW, HouseholdFactory, UserFactory
from tests.support.signing_in import give_password

SHARED = Path(__file__).resolve().parents[2] / "shared"

hypothesis_settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None)
hypothesis_settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """On PostgreSQL, only the tests that use the test database are worth a second run."""
    if os.environ.get("TEST_DATABASE_URL"):
        items[:] = filter(uses_database, items)


def uses_database(test):
    return test.get_closest_marker("django_db") or {"db", "transactional_db"} & {*test.fixturenames}


@pytest.fixture
def open_study(db):
    study.open_study(now=NOW)


@pytest.fixture
def service(unavailable):
    """Starts one of `tests.support.services` for the length of the test."""
    with ExitStack() as running:

        def service(server):
            try:
                return running.enter_context(server)
            except services.Missing as missing:
                unavailable(str(missing))

        yield service


@pytest.fixture
def unavailable():
    """Skip for want of something outside the project. In CI, that is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture
def shared(unavailable):
    if not SHARED.is_dir():
        unavailable("needs the reference data in ../shared")
    return SHARED


@pytest.fixture
def neural(unavailable):
    """The test imports what needs PyTorch inside itself, after asking for this."""
    if not is_installed():
        unavailable("needs `make neural`")


@pytest.fixture
def without_neural(monkeypatch):
    monkeypatch.setattr("modeling.neural.find_spec", lambda name: None)


@pytest.fixture
def household(db, client):
    """A household that `client` is signed in as."""
    household = HouseholdFactory()
    client.force_login(household.user)
    return household


@pytest.fixture
def moderator(db, client):
    user = UserFactory(is_moderator=True)
    client.force_login(user)
    return user


@pytest.fixture
def analyst(db, client):
    user = UserFactory(is_analyst=True)
    client.force_login(user)
    give_password(client)
    return user


@pytest.fixture
def api(db):
    """Makes a client that has a user's token and no session."""

    def api(user):
        secret = tokens.issue(user, "Tests", now=NOW)
        return APIClient(HTTP_AUTHORIZATION=f"Bearer {secret}")

    return api


@pytest.fixture
def operator(db, client):
    user = UserFactory(is_operator=True)
    client.force_login(user)
    give_password(client)
    return user


@pytest.fixture
def no_seeds(db):
    Question.objects.all().delete()


@pytest.fixture
def only_seeds(db):
    """The study began before there were starters, and has only the paper's six questions."""
    Question.objects.filter(key__startswith="starter_").delete()


@pytest.fixture
def command(db):
    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output)
        return output.getvalue()

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def downloaded(request):
    """Gives a real language model, kept with pytest's cache; None if its hub cannot be reached."""

    @cache
    def downloaded(model):
        try:
            return Encoder.from_hub(model, request.config.cache.mkdir("models"))
        except OSError:
            return None

    return downloaded


@pytest.fixture
def load_model(downloaded, unavailable, monkeypatch):
    """Gives the site a language model."""

    def load_model(model):
        if downloaded(model) is None:
            unavailable(f"needs {model.name} from huggingface.co")
        monkeypatch.setattr(similarity.loader, "_encoder", downloaded(model))
        return downloaded(model)

    return load_model


@pytest.fixture
def encoder(load_model):
    return load_model(ENGLISH)


@pytest.fixture
def multilingual_encoder(load_model):
    return load_model(MULTILINGUAL)


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_MAIL = True
    return mailoutbox


@pytest.fixture
def work(db):
    """Does what the workers would: every job that is queued."""

    def work():
        for job in Job.objects.filter(status=Status.QUEUED).order_by("pk"):
            run_job(job.pk)

    return work
