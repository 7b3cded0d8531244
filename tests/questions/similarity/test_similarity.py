import pytest
from django.utils import translation

from households.languages.operations import choose_for_study
from questions.answering import operations as answering
from questions.models import Question, Status
from questions.moderation import queries as moderation_queries
from questions.similarity import operations as similarity
from questions.similarity.catalogue import ENGLISH, MULTILINGUAL
from questions.similarity.encoder import Encoder
from questions.similarity.loading import Loader
from tests.support.factories import NOW, QuestionFactory
from tests.support.pages import text_of
from tests.support.processes import eventually

pytestmark = pytest.mark.usefixtures("no_seeds")

DRYER, CAR = "Do you use a tumble dryer?", "Do you charge an electric car at home?"


@pytest.fixture
def asked():
    return [QuestionFactory(text=text) for text in (DRYER, CAR, "How many people live with you?")]


def suggested(client, text):
    return [each.text for each in client.post("/ask/similar/", {"text": text}).context["similar"]]


def duplicates_of(question):
    case = moderation_queries.queue_item(
        moderation_queries.with_queue_details(Question.objects.all()).get(pk=question.pk)
    )
    return [(each.question.text, each.can_merge) for each in case.duplicates]


def test_an_author_is_shown_what_means_the_same(client, household, asked, encoder):
    similarity.compare_new(encoder, now=NOW)
    assert suggested(client, "is there a machine that dries your laundry") == [DRYER]
    assert suggested(client, "Does anyone plug in an EV overnight?") == [CAR]
    assert suggested(client, "What colour is the front door painted?") == []


def test_the_author_can_answer_it_instead_unless_they_have(client, household, asked):
    assert f'href="/answer/{asked[0].pk}/"' in client.post("/ask/similar/", {"text": DRYER}).text
    answering.answer(household, asked[0], 1, now=NOW)
    assert "You answered this" in text_of(client.post("/ask/similar/", {"text": DRYER}))


def test_without_the_model_spelling_still_finds_a_repeat(client, api, household, asked):
    assert suggested(client, "do you use a tumble drier") == [DRYER]
    found = api(household.user).post("/api/v1/questions/similar/", {"text": CAR}).data
    assert [each["text"] for each in found] == [CAR]


@pytest.mark.parametrize("status", [Status.PENDING, Status.REJECTED, Status.RETIRED])
def test_only_open_questions_are_suggested(client, household, encoder, status):
    QuestionFactory(text=DRYER, status=status, rejected_for="other")
    similarity.compare_new(encoder, now=NOW)
    assert suggested(client, DRYER) == []


def test_the_queue_knows_duplicates_and_follows_a_rewording(asked, encoder):
    waiting = QuestionFactory(text="Is there a tumble dryer in your home?", status=Status.PENDING)
    similarity.compare_new(encoder, now=NOW)
    assert (duplicates_of(waiting), duplicates_of(asked[0])) == (
        [(DRYER, True)],
        [(waiting.text, False)],
    )
    Question.objects.filter(pk=waiting.pk).update(text="Do you keep bees?")
    assert list(similarity.uncompared(encoder)) == [waiting]
    similarity.compare_new(encoder, now=NOW)
    assert duplicates_of(waiting) == duplicates_of(asked[0]) == []


def test_questions_are_compared_again_when_the_model_arrives_but_not_when_it_goes(asked, encoder):
    similarity.compare_new(None, now=NOW)
    assert (
        similarity.uncompared(None).count(),
        similarity.uncompared(encoder).count(),
    ) == (0, 3)
    similarity.compare_new(encoder, now=NOW)
    assert similarity.uncompared(None).count() == similarity.uncompared(encoder).count() == 0


def test_duplicates_are_found_across_languages(asked, multilingual_encoder):
    texts = {
        "fr": "Rechargez-vous une voiture électrique chez vous ?",
        "de": "Laden Sie zu Hause ein Elektroauto?",
        "es": "¿Carga un coche eléctrico en casa?",
    }
    for language, text in texts.items():
        waiting = QuestionFactory(text=text, language=language, status=Status.PENDING)
        similarity.compare_new(multilingual_encoder, now=NOW)
        assert duplicates_of(waiting) == [(CAR, True)]
        waiting.delete()
        with translation.override(language):
            assert similarity.similar_to(text, multilingual_encoder) == [asked[1]]
    with translation.override("fr"):
        assert similarity.similar_to("Aimez-vous le jazz ?", multilingual_encoder) == []


def test_without_a_model_a_wording_that_is_added_reveals_the_duplicate(asked):
    waiting = QuestionFactory(text="Avez-vous un sèche-linge ?", language="fr", status="pending")
    similarity.compare_new(None, now=NOW)
    assert duplicates_of(waiting) == []
    waiting.translations = {"es": {"text": "¿Usa una secadora?"}, "en": {"text": DRYER}}
    waiting.save()
    assert list(similarity.uncompared(None)) == [waiting]
    similarity.compare_new(None, now=NOW)
    assert (duplicates_of(waiting), similarity.uncompared(None).count()) == ([(DRYER, True)], 0)


def test_a_language_that_the_model_cannot_read_is_compared_by_spelling(db, encoder):
    welsh = QuestionFactory(text=DRYER, translations={"cy": {"text": "Oes gennych chi sychwr?"}})
    similarity.compare_new(encoder, now=NOW)
    assert similarity.similar_to("is there a machine that dries your laundry", encoder) == [welsh]
    with translation.override("cy"):
        assert similarity.similar_to("oes gennych chi sychwr", encoder) == [welsh]
        assert similarity.similar_to("Oes gennych chi gath?", encoder) == []


def test_the_model_follows_the_studys_languages(asked, encoder, multilingual_encoder, monkeypatch):
    models = {ENGLISH: encoder, MULTILINGUAL: multilingual_encoder}
    monkeypatch.setattr(Encoder, "from_hub", lambda model, downloads: models[model])
    loader = Loader("")
    assert eventually(loader.ready) is encoder
    similarity.compare_new(encoder, now=NOW)
    choose_for_study("en", ["de"])
    eventually(lambda: loader.ready() is multilingual_encoder)
    assert similarity.uncompared(multilingual_encoder).count() == 3


@pytest.mark.parametrize(
    ("model", "text", "start"),
    [
        (ENGLISH, "Do you live in the countryside?", [0.137691, -0.018045, 0.056855]),
        (MULTILINGUAL, "Habitez-vous à la campagne ?", [0.166412, -0.057304, 0.052207]),
    ],
)
def test_vectors_equal_those_of_onnx_runtime_and_pytorch(load_model, model, text, start):
    assert load_model(model).encode([text])[0, :3] == pytest.approx(start, abs=1e-5)


@pytest.mark.parametrize("model", [ENGLISH, MULTILINGUAL])
def test_either_model_loads_from_a_folder(db, load_model, model, request, caplog):
    expected = load_model(model).encode([DRYER])
    choose_for_study("fr")
    models = request.config.cache.mkdir("models")
    (folder,) = models.glob(f"*{model.name.replace('/', '--')}/snapshots/*")
    assert eventually(Loader(str(folder)).ready).encode([DRYER]) == pytest.approx(expected)
    assert ("reads only English" in caplog.text) == (model == ENGLISH)


def test_an_idle_model_is_let_go_and_comes_back(encoder, monkeypatch):
    monkeypatch.setattr("questions.similarity.encoder.IDLE_SECONDS", 0)
    before = encoder.encode([DRYER])
    eventually(lambda: encoder._embed is None)
    assert (encoder.encode([DRYER]) == before).all()


def test_a_folder_with_only_an_onnx_model_is_told_what_to_download(tmp_path):
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).touch()
    with pytest.raises(FileNotFoundError, match=r"lacks model\.safetensors.*hf download"):
        Encoder.from_folder(tmp_path)


def test_asking_goes_on_when_the_folder_has_no_model(
    client, household, asked, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(similarity, "loader", Loader(str(tmp_path)))
    client.post("/ask/", {"text": "Do you keep bees?", "kind": "yes_no"})
    eventually(lambda: "by spelling alone" in caplog.text)
    assert (household.questions.count(), suggested(client, DRYER)) == (1, [DRYER])
