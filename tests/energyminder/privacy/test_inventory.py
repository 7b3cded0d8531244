"""Every table that leads to a person has its rules, and the rules do what they say."""

import csv
import io
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from energyminder.models import Export
from energyminder.privacy import download, retention
from energyminder.privacy import operations as privacy
from energyminder.privacy.inventory import OF_A_HOUSEHOLD, OF_AN_ACCOUNT
from energyminder.setup import operations as setup
from households.models import Household, User
from meters.models import Bill, Import, Meter, MeterDay, Upload
from modeling.models import Analysis, Snapshot
from questions.models import Answer, Question
from tariffs.models import PriceList, Tariff
from tests.support import everything
from tests.support.factories import UserFactory
from tests.support.pages import text_of

# Rows that hang on a household's own meter or import, and are nobody's unless those are.
NEVER_A_HOUSEHOLDS = {
    ("meters.Erasure", "meter__owner"),  # only the utility's meters are erased, linked or invited
    ("meters.CancelledLink", "meter__owner"),
    ("meters.Invitation", "meter__owner"),
    ("meters.Occupancy", "meter__owner"),
    ("energyminder.MailingEntry", "meter__owner"),
    ("trials.MeterAssignment", "meter__owner"),
    ("modeling.ListedMeter", "meter__owner"),
    ("audits.DatedChange", "mark__household"),  # the same rows as by their household
    ("meters.MeterDay", "source__owner"),  # the same rows as by their meter
    ("meters.Bill", "source__owner"),
    ("meters.CircuitDay", "source__owner"),
    ("meters.Repeat", "source__owner"),  # only the utility's imports share rows
}
# Tables that list households without a foreign key, and are seen to by `copies.discard`.
COPIES = {
    "modeling.Snapshot",
    "modeling.Publication",
    "modeling.StoredForests",
    "energyminder.Export",
}


def links_to(owner, path="", cascading_only=False):
    """Each foreign key to the owner, and to any row that is deleted along with it."""
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.fields:
            if field.related_model is owner:
                cascades = field.remote_field.on_delete is models.CASCADE
                if cascades or not cascading_only:
                    yield model._meta.label, field.name + path
                if cascades:
                    yield from links_to(model, f"__{field.name}{path}", cascading_only=True)


def rules(holdings):
    return {(each.model._meta.label, each.path) for each in holdings if each.path != "pk"}


def test_every_table_that_points_to_a_household_or_an_account_has_its_rules():
    assert set(links_to(Household)) - NEVER_A_HOUSEHOLDS == rules(OF_A_HOUSEHOLD)
    assert set(links_to(User)) - {("households.Household", "user")} == rules(OF_AN_ACCOUNT)
    assert {
        model._meta.label
        for model in apps.get_models()
        for field in model._meta.fields
        if isinstance(field, models.JSONField) and field.name in ("households", "homes")
    } == COPIES


@pytest.fixture
def world(transactional_db):
    built = everything.build()
    everything.credit(built.owner.user)
    return built


def held(household, user):
    owners = [(OF_A_HOUSEHOLD, household), (OF_AN_ACCOUNT, user)]
    return {
        (each.model._meta.label, each.path): each.rows_of(owner).count()
        for holdings, owner in owners
        for each in holdings
    }


def all_text():
    with connection.cursor() as cursor:
        tables = [model._meta.db_table for model in apps.get_models()]
        return "".join(
            cursor.execute(f"SELECT * FROM {t}") and str(cursor.fetchall()) for t in tables
        )


def test_a_download_has_all_of_one_home_and_nothing_of_another(world):
    owner = world.owner
    assert all(held(owner, owner.user).values())

    archive = ZipFile(io.BytesIO(download.response(owner.user, now=timezone.now()).getvalue()))
    texts = {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}
    tables = {name: list(csv.DictReader(io.StringIO(text))) for name, text in texts.items()}

    files = {f"{each.file}.csv" for each in [*OF_A_HOUSEHOLD, *OF_AN_ACCOUNT]}
    assert set(texts) == {*files, "README.txt", "listed_changes.csv", "months.csv"}
    assert [(row["state"], row["answer"]) for row in tables["answers.csv"]] == [
        ("skipped", "Skipped"),
        ("answered", "17.125 people"),
    ]
    metered = [float(row["kwh"]) for row in tables["usage.csv"] if row["meter"] == "SECRET-METER"]
    assert (len(metered), sum(metered)) == (28 * 24 + 2, pytest.approx(1337 / 30 * 28 + 155, 1e-4))
    assert {row["meter"] for row in tables["usage.csv"]} == {"SECRET-METER", "own"}
    assert tables["household.csv"][0]["agreed_to"].startswith("We store your email address")
    secrets = [owner.user.password, owner.user.api_tokens.get().digest]
    secrets.append(owner.user.authenticator_set.get(type="totp").data["secret"])
    assert not any(secret in text for secret in secrets for text in texts.values())


def test_erasure_reaches_every_table_file_and_copy_and_nobody_else(world, client, settings):
    owner, user = world.owner, world.owner.user
    files = [Upload.objects.get(owner=owner).path, Export.objects.get().path]
    others = [
        Answer.objects.exclude(household=owner),
        MeterDay.objects.exclude(meter__identifier__in=["SECRET-METER", "own"]),
        Bill.objects.exclude(meter__identifier__in=["SECRET-METER", "own"]),
    ]
    before = [rows.count() for rows in others]
    traces = ["owner@example.org", "17.125", "An unapproved question", "own-secret", "54321"]
    traces.append("0.31337")
    assert all(file.exists() for file in files)
    assert all(trace in all_text() for trace in traces)
    assert owner.pk in Snapshot.objects.get().households

    privacy.erase_account(user, now=timezone.now())

    assert not any(held(owner, user).values())
    assert [trace for trace in traces if trace in all_text()] == []
    assert not any(file.exists() for file in files)
    assert (MeterDay.objects.count(), Bill.objects.count()) == (before[1], before[2])
    assert [rows.count() for rows in others] == before
    assert Question.objects.values_list("status", "author").get(key="kept") == ("approved", None)
    snapshot = Snapshot.objects.get()
    assert (snapshot.households, bytes(snapshot.arrays)) == ([], b"")
    client.force_login(UserFactory(is_analyst=True))
    assert "went when one of them was erased" in text_of(
        client.get(f"/analyses/{Analysis.objects.get().pk}/")
    )
    for file in settings.DATA_DIR.glob("test.sqlite3*"):
        assert b"owner@example.org" not in file.read_bytes()


def test_a_purge_leaves_only_staff_questions_and_results(world, client, work):
    client.force_login(operator := UserFactory(is_operator=True))
    setup.close(now=timezone.now())
    work()
    findings = client.get("/learned/").context["findings"]
    supported = Analysis.objects.get().supported

    retention.purge(lambda share: None, now=timezone.now())

    assert list(User.objects.all()) == [operator]
    personal = {each.model for each in OF_A_HOUSEHOLD} - {
        Question,
        apps.get_model("meters.SavedMapping"),
        PriceList,
        Tariff,
    }
    assert [str(each.tariff) for each in PriceList.objects.all()] == ["Standard"]
    assert [model for model in [*personal, Meter, Import, Export] if model.objects.exists()] == []
    assert not Snapshot.objects.exclude(arrays=b"").exists()
    assert not any(trace in all_text() for trace in ["SECRET-METER", "An unapproved question"])
    assert Analysis.objects.get().supported == supported
    assert client.get("/learned/").context["findings"] == findings != []
    pages = ["operate/status", "operate/checklist", "operate/data", "operate/letters", "moderate"]
    pages += ["analyses", "models", "patterns", "groups", "routing", "careless", "exports"]
    pages += [f"trials/{world.objects['trial']}", f"analyses/{world.objects['analysis']}"]
    assert {client.get(f"/{page}/").status_code for page in pages} == {200}
