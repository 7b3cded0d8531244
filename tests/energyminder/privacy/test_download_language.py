import io
from zipfile import ZipFile

from django.urls import reverse

from questions.models import Answer
from tests.support.exports import table
from tests.support.factories import NOW, QuestionFactory
from tests.support.languages import read_in
from tests.support.signing_in import give_password


def test_a_download_has_its_questions_in_the_homes_language(client, household):
    french = {"text": "Quelle surface ?", "unit": "m²", "options": [], "why": ""}
    area = QuestionFactory(kind="number", unit="sq m", translations={"fr": french})
    Answer.objects.create(
        household=household, question=area, state="answered", value=85.5, given_at=NOW
    )
    read_in("fr", household.user)
    give_password(client)

    archive = ZipFile(io.BytesIO(client.post(reverse("download_own_data")).getvalue()))
    answer = table(archive, "answers.csv").iloc[0]
    assert (answer.question, answer.value) == ("Quelle surface ?", "85.5")
