import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext

from common.tables.errors import BadFile
from households.languages.operations import choose_for_study
from modeling.models import SurveyUpload
from modeling.surveys.operations import import_survey
from questions.models import Answer, Decision, Question
from questions.moderation import translating
from questions.starters.queries import is_starter
from tests.support.factories import NOW, source

pytestmark = pytest.mark.usefixtures("no_seeds")

PLAIN = "key,text,kind,options"
BOTH = f"{PLAIN},text_fr,options_fr"
HOB = "hob,Which hob?,choice,Gas|Induction|None,Quelle plaque ?,Gaz|À induction|Aucune"
FRENCH = {"text": "Quelle plaque ?", "options": ["Gaz", "À induction", "Aucune"]}


def run(*questions, answers=("household",), **options):
    files = source(*questions, name="questions.csv"), source(*answers, name="answers.csv")
    return import_survey(*files, now=NOW, **options)


def refusal(*questions, **options):
    with pytest.raises(BadFile) as refused:
        run(*questions, **options)
    return str(refused.value)


def values(key):
    return list(
        Answer.objects.filter(question__key=key).order_by("pk").values_list("value", flat=True)
    )


def french(key):
    wording = Question.objects.get(key=key).translations["fr"]
    return {name: wording[name] for name in FRENCH}


def test_a_row_is_in_its_own_language_or_the_options_or_else_the_main_one():
    choose_for_study("fr")
    rows = ["key,text,kind,language", "a,Un sauna ?,yes_no,", "b,Eine Sauna?,yes_no,German"]
    assert run(*rows, "c,¿Sauna?,yes_no,es_MX").unworded == 2
    run("key,text,kind", "d,A sauna?,yes_no", language="en")
    choose_for_study("de")
    run(*rows)

    assert dict(Question.objects.values_list("key", "language")) == {
        "a": "fr",
        "b": "de",
        "c": "es",
        "d": "en",
    }


def test_the_same_file_corrects_its_language():
    run("key,text,kind", "a,Un sauna ?,yes_no", answers=["household,a", "1,oui"])
    run("key,text,kind", "a,Un sauna ?,yes_no", language="fr")
    assert Question.objects.values_list("language", "translations").get() == ("fr", {})


def test_answers_may_be_in_any_language():
    with translation.override("de"):
        german = gettext("Strongly agree")
    questions = [BOTH, HOB, "car,A car?,yes_no,,,", "cold,I feel the cold.,agree,,,"]
    answers = ["1,À INDUCTION,oui,2", f"2,None,nein,{german}", "3,gaz,Sí,Agree", "4,,FAUX,"]
    run(*questions, answers=["household,hob,car,cold", *answers])
    assert [values(key) for key in ("hob", "car", "cold")] == [[1, 2, 0], [1, 0, 1, 0], [2, 5, 4]]


def test_an_answer_with_two_meanings_is_refused_except_in_our_own_export():
    row = "flat,Which floor?,choice,First|Second,Quel étage ?,Ground|First"
    answers = ["household,flat", "1,Second", "2,First"]
    assert refusal(BOTH, row, answers=answers).startswith(
        "answers.csv, row 3: flat 'First' means 'First' in one language and 'Second' in another."
    )
    run(f"{BOTH},status,merged_into", f"{row},approved,", answers=answers)
    assert values("flat") == [1, 0]


def test_a_later_file_may_reorder_omit_or_mend_a_translation_or_have_only_that():
    run(BOTH, HOB, answers=["household,hob", "1,Gas"])
    run(BOTH, "hob,Which hob?,choice,None|Gas|Induction,Quelle plaque ?,Aucune|Gaz|À induction")
    run(PLAIN, "hob,Which hob?,choice,Gas|Induction|None")
    only_french = "hob,Quelle plaque ?,choice,Aucune|Gaz|À induction"
    run(PLAIN, only_french, answers=["household,hob", "2,Aucune"])
    assert (french("hob"), values("hob"), Decision.objects.count()) == (FRENCH, [0, 2], 1)

    run(BOTH, HOB.replace("plaque ?", "plaque?"))
    assert french("hob")["text"] == "Quelle plaque?"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([BOTH, HOB.replace("Quelle plaque", "Quel four")], "'hob' has answers as 'Quelle plaque"),
        ([BOTH, HOB.replace("Gaz|À induction", "À induction|Gaz")], "'hob' has answers as 'Quelle"),
        ([BOTH, HOB.replace("|Aucune", "")], "options_fr must have the 3 options of the original"),
        ([BOTH, HOB.replace("Aucune", "gaz")], "options_fr: Two options are the same."),
        ([BOTH, HOB.replace("Quelle plaque ?", "")], "text_fr: This field cannot be blank."),
        ([f"{BOTH},language", f"{HOB},fr"], "text and text_fr differ"),
        ([f"{BOTH},language", f"{HOB},Elvish"], "language: 'Elvish' is not one of en, "),
        ([f"{PLAIN},language", "hob,Welcher Herd?,choice,A|B|C,de"], "the new one under text_de."),
    ],
)
def test_a_wording_that_would_pool_two_meanings_is_refused(lines, said):
    run(BOTH, HOB, answers=["household,hob", "1,Gas"])
    message = refusal(*lines)
    assert message.startswith("questions.csv, row 2: ")
    assert said in message
    assert french("hob") == FRENCH


def test_the_same_file_does_not_bring_back_a_withdrawn_translation(moderator):
    run(BOTH, HOB, answers=["household,hob", "1,Gas"])
    translating.withdraw(Question.objects.get(), "fr", by=moderator, now=NOW)
    run(BOTH, HOB)
    assert Question.objects.get().translations == {}


def test_a_new_meaning_before_any_answer_keeps_only_the_translations_that_come_with_it():
    run(f"{BOTH},text_de,options_de", f"{HOB},Welcher Herd?,Gas|Induktion|Keiner")
    run(BOTH, "hob,Which oven?,choice,Gas|None,Quel four ?,Gaz|Aucun")
    question = Question.objects.get()
    assert (list(question.translations), list(question.held_translations)) == (["fr"], ["de"])
    assert french("hob") == {"text": "Quel four ?", "options": ["Gaz", "Aucun"]}


def test_a_starter_in_french_stays_the_english_starter():
    choose_for_study("fr")
    with translation.override("fr"):
        gas, electricity = gettext("Gas"), gettext("Electricity")
    row = f"starter_heating,Comment chauffez-vous ?,choice,{gas}|{electricity}"
    run(PLAIN, row, answers=["household,starter_heating", f"1,{gas}"])

    starter = Question.objects.get()
    assert (is_starter(starter), starter.language, values(starter.key)) == (True, "en", [1])
    assert starter.text.startswith("What mainly heats")
    assert french(starter.key)["text"] == "Comment chauffez-vous ?"
    assert french(starter.key)["options"][:2] == [electricity, gas]


def tool_export(*options):
    return ["Compteur,hob", *(f"{n},{options[n % len(options)]}" for n in range(30))]


def test_a_tools_export_is_in_the_main_language_or_the_one_chosen(
    command, write, client, operator, work
):
    choose_for_study("fr", ["de"])
    file = write("export.csv", *tool_export("Gaz", "Induction"))
    command("import_survey", file, "--household-column", "Compteur")
    assert Question.objects.get().language == "fr"

    german = file.read_bytes().replace(b"hob", b"Herd")
    client.post(reverse("surveys"), {"file": SimpleUploadedFile("a.csv", german), "language": "de"})
    for step in [{"column": 0}, {"store": "", "has_consent": "on"}]:
        work()
        upload = SurveyUpload.objects.get()
        client.post(reverse("survey", args=[upload.pk]), step | {"seen": upload.job_id})
    work()
    assert Question.objects.get(text="Herd").language == "de"


def test_a_tools_export_in_a_translation_adds_no_options(command, write):
    run(BOTH, HOB)
    file = write("export.csv", *tool_export("Aucune", "Gaz"))
    command("import_survey", file, "--household-column", "Compteur")
    assert Question.objects.get().options == ["Gas", "Induction", "None"]
    assert values("hob") == [2, 0] * 15
