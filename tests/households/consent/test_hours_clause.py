from households.consent.queries import sharing_hours
from households.models import ConsentText
from households.queries import current_consent_text
from tests.support.factories import HouseholdFactory
from tests.support.pages import text_of

URL = "/operate/study/consent/"
TEXT = "We keep it safe.\nResearchers get your\nreadings by the hour."


def test_keeping_the_default_text_keeps_its_clause(client, operator):
    form = client.get(URL).context["form"]
    assert client.post(URL, form.initial).status_code == 302
    assert "your readings hour by hour" in ConsentText.objects.get().hours_clause


def test_a_rewritten_text_does_not_inherit_the_clause(client, operator):
    posted = client.get(URL).context["form"].initial | {"text": "We keep it safe."}
    assert "These words are not in the consent text" in text_of(client.post(URL, posted))
    assert ConsentText.objects.count() == 1


def test_naming_a_clause_covers_only_those_who_agree_afterwards(client, operator):
    client.post(URL, {"text": TEXT})
    HouseholdFactory(consent_text=current_consent_text())
    client.post(URL, {"text": TEXT, "hours_clause": "Researchers get your readings by the hour."})
    later = HouseholdFactory(consent_text=current_consent_text())
    assert list(sharing_hours()) == [later]
