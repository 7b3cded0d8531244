from django.db import OperationalError
from django.test import Client


def test_an_error_without_a_database_is_in_the_browsers_language(monkeypatch):
    def fail():
        raise OperationalError

    monkeypatch.setattr("households.queries.current_study", fail)
    client = Client(raise_request_exception=False)
    response = client.get("/", headers={"Accept-Language": "fr-CH, en;q=0.5"})
    assert (response.status_code, '<html lang="fr">' in response.text) == (500, True)
