import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from households.consent.operations import enrol_surveyed
from households.models import User
from households.queries import current_study
from meters.invitations import views as invitation_views
from meters.models import Import, Invitation
from tests.support import services
from tests.support.factories import store_days
from tests.support.pages import text_of

SETTINGS = {"name": "Town", "contact": "help@example.org", "time_zone": "Europe/Paris"}
SETTINGS |= {"currency": "€", "retention_days": 90, "audit_method": "screened", "routing": "even"}


def picture(size, kind="JPEG", mode="RGB"):
    Image.new(mode, size).save(file := io.BytesIO(), kind)
    return SimpleUploadedFile("logo", file.getvalue())


def to_do(client):
    return [
        step.title for step in client.get("/", follow=True).context["steps"] if not step.is_done
    ]


def test_each_step_is_ticked_by_doing_it(client, operator, outbox):
    assert len(to_do(client)) == 14
    client.post("/operate/study/", SETTINGS | {"price_per_kwh": 0.2, "new_logo": picture((9, 9))})
    client.post("/operate/study/consent/", {"text": "We keep it safe."})
    client.post("/operate/study/test-mail/")
    client.post("/operate/people/", {"email": "Mod@example.org", "roles": ["moderator"]})
    store_days({"a": 1})
    client.post("/operate/letters/", {"letter_text": "Hello."})

    left = ["Put the site on the internet", "Protect your sign-in"]
    assert to_do(client) == [*left, "Add the weather", "Import a survey"]
    weather = SimpleUploadedFile("weather.csv", b"day,temp_c\n2025-02-01,3")
    client.post("/operate/weather/", {"file": weather})
    enrol_surveyed(["a"], now=timezone.now())
    assert to_do(client) == left
    assert [letter.to for letter in outbox] == [[operator.email]]
    assert User.objects.get(is_moderator=True).email == "mod@example.org"


def test_only_choosing_a_zone_confirms_it(client, operator, command):
    shown = client.get("/operate/study/").context["form"]["time_zone"].value()
    assert client.post("/operate/study/", SETTINGS | {"time_zone": shown}).status_code == 302
    assert to_do(client)[0] == "Confirm the time zone"

    store_days({"a": 1})
    command("undo_import", Import.objects.get().pk)
    assert to_do(client)[0] == "Confirm the time zone"

    client.post("/operate/study/", SETTINGS | {"time_zone": "UTC"})
    assert "Confirm the time zone" not in to_do(client)


def test_a_test_mail_that_fails_says_why(client, operator, settings):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = (
        True,
        "django.core.mail.backends.smtp.EmailBackend",
    )
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", services.free_port()
    assert "ConnectionRefusedError" in text_of(
        client.post("/operate/study/test-mail/", follow=True)
    )
    assert current_study().mail_tested_at is None


def test_a_logo_is_drawn_anew_and_can_be_removed(client, operator):
    client.post("/operate/study/", SETTINGS | {"new_logo": picture((3000, 1500))})
    url = re.search(r'class="logo" src="(.*?)"', client.get("/account/").text)[1]
    served = Image.open(io.BytesIO(client.get(url).content))
    assert (served.format, served.size) == ("PNG", (600, 300))
    client.post("/operate/study/", SETTINGS | {"remove_logo": "on"})
    assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: SimpleUploadedFile("logo.png", b"<svg onload='x'/>"), "not a PNG"),
        (lambda: SimpleUploadedFile("logo.jpg", picture((99, 99)).read()[:400]), "not a PNG"),
        (lambda: picture((6000, 5000), "PNG", "1"), "25 million pixels"),
    ],
)
def test_a_bad_logo_changes_nothing(client, operator, file, cause):
    page = text_of(client.post("/operate/study/", SETTINGS | {"new_logo": file()}))
    assert (cause in page, "Town" in page, current_study().name) == (True, False, "EnergyMinder")


def test_batches_of_letters_stay_put_when_codes_get_used(client, operator, monkeypatch, command):
    monkeypatch.setattr(invitation_views, "LETTERS_IN_A_BATCH", 2)
    store_days(dict.fromkeys(["a&<b>", "b", "c", "d", "e"], 1), days=1)
    client.post("/operate/letters/", {"letter_text": "Hello <you>."})
    links = re.findall(r'href="(/operate/letters/print/.*?)"', client.get("/operate/letters/").text)
    assert client.get("/operate/letters/letters.csv").text.count("/join/") == 5
    Invitation.objects.filter(meter__identifier="b").delete()

    sheets = [client.get(link.replace("&amp;", "&")) for link in links]

    printed = [[letter.meter for letter in sheet.context["letters"]] for sheet in sheets]
    assert printed == [["a&<b>"], ["c", "d"], ["e"]]
    assert "Hello &lt;you&gt;." in sheets[0].text
