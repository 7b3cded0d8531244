"""A member of staff's session alone hands out no personal data or code, and erases nothing."""

import pytest
from django.urls import reverse

from energyminder.models import Disclosure, Export
from jobs.tasks import run_job
from tests.support.factories import HouseholdFactory, UserFactory
from tests.support.signing_in import asks_for_password, give_password, signed_in_as


@pytest.fixture
def borrowed(db):
    return signed_in_as(UserFactory(is_operator=True))


def test_these_pages_ask_for_the_password(borrowed):
    for method, name, *arguments in [
        ("post", "download_own_data"),
        ("get", "download_export", 1),
        ("get", "print_letters"),
        ("get", "letters_csv"),
        ("get", "print_reports", 1, 1),
        ("get", "reports_csv", 1),
        ("post", "reissue_code", 1),
        ("post", "erase_meter", 1),
        ("post", "delete_person", 1),
    ]:
        assert asks_for_password(getattr(borrowed, method)(reverse(name, args=arguments))), name


def test_the_api_is_no_way_around(borrowed, api, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    HouseholdFactory()
    asked = borrowed.post("/api/v1/exports/", content_type="application/json")
    file = f"/api/v1/exports/{asked.json()['id']}/file/"
    run_job(Export.objects.get().job_id)
    refusal = borrowed.get(file)
    assert (refusal.status_code, Disclosure.objects.count()) == (403, 0)
    assert "enter your password" in refusal.json()["detail"]
    assert api(UserFactory(is_analyst=True)).get(file).status_code == 200
    give_password(borrowed)
    assert borrowed.get(file).status_code == 200
