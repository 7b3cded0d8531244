import pytest
from django.urls import reverse

from audits.models import Tip
from households.languages.operations import choose_for_study
from questions.models import Question
from tests.support import planted
from tests.support.exports import table
from tests.support.factories import HouseholdFactory, QuestionFactory
from tests.support.languages import read_in
from tests.support.pages import text_of


def wording(text, options=(), unit="", why=""):
    return {"text": text, "unit": unit, "options": list(options), "why": why}


def test_every_wording_is_exported_described_guarded_and_loaded_again(
    no_seeds, export, command, tmp_path
):
    german = wording("=Welcher Herd?", ["-", "Gas; Öl"], why="@Weil")
    english = wording("How large?", unit="sq m")
    options = ["None", "Gas"]
    QuestionFactory(key="hob", kind="choice", options=options, translations={"de": german})
    QuestionFactory(
        key="area", kind="number", unit="m²", language="fr", translations={"en": english}
    )
    before = {each.key: each.wordings for each in Question.objects.all()}

    archive = export()
    questions = table(archive, "questions.csv")
    assert questions.loc[:, "language":].to_numpy().tolist() == [
        ["en", "'=Welcher Herd?", "", "'-|Gas; Öl", "'@Weil", "", "", "", ""],
        ["fr", "", "", "", "", "How large?", "sq m", "", ""],
    ]
    described = table(archive, "codebook.csv").query("file == 'questions.csv'")
    assert list(described.column) == list(questions)

    archive.extractall(tmp_path)
    Question.objects.all().delete()
    choose_for_study("es")
    command("import_survey", tmp_path / "questions.csv", tmp_path / "answers.csv")
    assert {each.key: each.wordings for each in Question.objects.all()} == before


def test_a_tips_wordings_are_exported(export):
    first = Tip.objects.order_by("pk")[0]
    first.translations = {"fr": {"title": "Aérez", "text": "Ouvrez une fenêtre."}}
    first.save()
    row = table(export(), "tips.csv").iloc[0]
    assert row["language":].to_dict() == {
        "language": "en",
        "title_fr": "Aérez",
        "text_fr": "Ouvrez une fenêtre.",
    }


@pytest.mark.parametrize(
    ("homes", "shown"),
    [
        ({"en": 15, "fr": 15}, {"en": 15, "fr": 15}),
        ({"en": 16, "fr": 15, "de": 1}, {"en": 16, "": 16}),
        ({"en": 15, "fr": 8, "de": 7}, {"en": 15, "": 15}),
    ],
)
def test_a_households_language_is_exported_only_if_it_singles_out_no_few(export, homes, shown):
    choose_for_study("en", ["de", "fr"])
    for language, count in homes.items():
        HouseholdFactory.create_batch(count, user__language=language)
    assert table(export(), "households.csv").language.value_counts().to_dict() == shown


def test_an_analysts_page_is_in_their_language_and_the_files_are_the_same_for_all(
    no_seeds, client, analyst
):
    planted.load(homes=60)
    analysis = planted.analyze()
    french = wording("Un sauna chez vous ?")
    Question.objects.filter(key="sauna").update(translations={"fr": french})
    options = {"en": wording("Heating?", ["A", "B", "C"])}
    Question.objects.filter(key="heating").update(language="de", translations=options)
    names = ["report.html", "questions.csv", "dependence.csv", "figure-correlations.csv"]

    def files():
        urls = [reverse("analysis_file", args=[analysis.pk, name]) for name in names]
        return [client.get(url).getvalue() for url in urls]

    in_english = files()
    read_in("fr", analyst)
    assert files() == in_english
    assert not any(b"chez vous" in each or b"Heating?" in each for each in in_english)
    page = text_of(client.get(reverse("analysis", args=[analysis.pk])))
    assert ("Un sauna chez vous ?" in page, "Do you have a sauna?" in page) == (True, False)
