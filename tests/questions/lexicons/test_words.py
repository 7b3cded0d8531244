import pytest

from questions.asking.subjects import PROMPTS, SUBJECTS, unasked_prompts, unasked_subjects
from questions.lexicons.languages import LEXICONS
from questions.links.reading import link_of
from questions.models import Link, Question
from questions.moderation.concerns import Concern, concerns_about
from questions.moderation.wording import is_typo_fix, same_meaning
from tests.support.factories import QuestionFactory

CONCERNS = {
    "fr": {
        "Appelez le 01 99 00 12 34": ["contact"],
        "Habitez-vous 12 bis, allée des Exemples ?": ["place"],
        "Est-ce que Mme Exemple a un four ?": ["name"],
        "Consommez-vous plus que mon voisin Émile ?": ["name"],
        "Quel est votre prénom ?": ["identity"],
        "Quel est votre numéro de téléphone\u202f?": ["identity"],
        "Êtes-vous au chômage ?": ["sensitive"],
        "Quand partez-vous en vacances ?": ["security"],
        "Consommez-vous beaucoup d’électricité ?": ["restates"],
        "Avez-vous une enceinte connectée ?": [],
        "Baissez-vous le chauffage quand vous partez ?": [],
        "Payez-vous 1 000-2 000 € de loyer ?": [],
    },
    "de": {
        "Wohnen Sie in der Musterstraße 12?": ["place"],
        "Hat Frau Mustermann eine Sauna?": ["name"],
        "Heizen Sie mehr als Max Mustermann?": ["name"],
        "Wie lautet Ihre Zählernummer?": ["identity"],
        "Wie hoch ist Ihr Haushaltsnettoeinkommen?": ["sensitive"],
        "Nutzen Sie ein Sauerstoffgerät?": ["sensitive"],
        "Wann sind Sie im Sommerurlaub?": ["security"],
        "Wie hoch war Ihre Stromrechnung?": ["restates"],
        "Haben Sie im Winter Heizlüfter im Bad?": [],
        "Zahlen Sie die Stromrechnung selbst?": [],
        "Sind Sie vor dem 31.12.2020 eingezogen?": [],
    },
    "es": {
        "¿Vive en la calle Ejemplo 12?": ["place"],
        "¿Tiene piscina la señora Ejemplo?": ["name"],
        "¿Conoce a José Pérez?": ["name"],
        "¿Cuál es su dirección?": ["identity"],
        "¿Cuánto gana al mes?": ["sensitive"],
        "¿Cuándo está vacía la casa?": ["security"],
        "¿Cuánto paga de luz?": ["restates"],
        "¿Apaga la caldera cuando está fuera?": [],
        "¿Tiene plaza de garaje?": [],
    },
    "it": {
        "Scrivi a qualcuno@example.org": ["contact", "unchecked"],
        "Come si chiama?": ["unchecked"],
    },
}


@pytest.mark.parametrize("language", CONCERNS)
def test_personal_details_are_flagged_in_each_language(language):
    texts = CONCERNS[language]
    assert {text: concerns_about(Question(text=text, language=language)) for text in texts} == texts


def test_every_wording_is_checked_with_its_options():
    translations = {"de": {"text": "Wer heizt?", "options": ["Ich", "Herr Mustermann"]}, "it": {}}
    question = Question(text="Who heats?", options=["Me", "Others"], translations=translations)
    assert concerns_about(question) == ["name"]


def test_every_lexicon_covers_the_same_concerns_and_subjects():
    assert {*LEXICONS["en"].concerns} == {*Concern} - {Concern.TRACKS, Concern.UNCHECKED}
    for language in ("de", "es"):
        assert LEXICONS[language].glossary.keys() == LEXICONS["fr"].glossary.keys()
    assert len({tuple(lexicon.concerns) for lexicon in LEXICONS.values()}) == 1


@pytest.mark.parametrize(
    ("language", "before", "after", "is_typo"),
    [
        ("fr", "etes vous equipe a l'etage", "Êtes-vous équipé à l’étage ?", True),
        ("fr", "Avez-vous un piscine ?", "Avez-vous une piscine ?", True),
        ("fr", "Un congélatuer ?", "Un congélateur ?", True),
        ("fr", "Vous chauffez ?", "Vous ne chauffez pas ?", False),
        ("fr", "Au-dessus de 19 °C ?", "Au-dessous de 19 °C ?", False),
        ("fr", "Un mois ?", "Un moins ?", False),
        ("fr", "Utilisez-vous un four ?", "Utilisiez-vous un four ?", False),
        ("fr", "Sur la côte ?", "Sur le côté ?", False),
        ("de", "Haben sie ein Waeschetrockner", "Haben Sie einen Wäschetrockner?", True),
        ("de", "Ist die Wasch Maschine gross?", "Ist die Waschmaschine groß?", True),
        ("de", "Haben Sie eine Sauna?", "Haben Sie keine Sauna?", False),
        ("de", "Ist er angeschaltet?", "Ist er abgeschaltet?", False),
        ("de", "Heizen Sie?", "Heizten Sie?", False),
        ("de", "Zahlen Sie den Strom?", "Zählen Sie den Strom?", False),
        ("es", "cuantos dias esta aqui tu tio", "¿Cuántos días está aquí tu tío?", True),
        ("es", "¿Tiene el secadora?", "¿Tiene la secadora?", True),
        ("es", "¿Con gas?", "¿Sin gas?", False),
        ("es", "¿Más de sesenta?", "¿Más de setenta?", False),
        ("es", "Uso la estufa.", "Usó la estufa.", False),
        ("it", "ha una lava stoviglie", "Ha una lavastoviglie?", True),
        ("it", "Va a casa?", "Va casa?", False),
        ("it", "Sessanta?", "Sesanta?", False),
        ("hi", "कम", "कमी", False),
    ],
)
def test_telling_a_typo_from_a_new_meaning(language, before, after, is_typo):
    assert is_typo_fix(before, after, language) == is_typo
    questions = (Question(text=text, language=language) for text in (before, after))
    assert same_meaning(*questions) == is_typo


def test_a_link_is_read_only_from_an_english_wording():
    # In English, these words would be a thing and a marker.
    for language, text in [("fr", "Range ?"), ("de", "Gas?")]:
        assert link_of(Question(text=text, language=language, kind="yes_no")).link is None
    translations = {"en": {"text": "Do you have an attic fan?"}}
    question = Question(text="Un ventilateur ?", language="fr", translations=translations)
    assert (link_of(question).link, link_of(question).most_kwh) == (Link.USES, 60)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "Votre pompe à chaleur tourne-t-elle, car il fait froid ?"),
        ("de", "Haben Sie eine Erdwärmepumpe, oder ist Ihnen das zu fantastisch?"),
        ("es", "¿Tiene una bomba de calor o un petate?"),
    ],
)
def test_a_subject_counts_as_asked_in_any_language(no_seeds, language, text):
    assert unasked_prompts("more")[0] == "A heat pump"
    QuestionFactory(text=text, language=language)
    assert {str(name) for name, _ in SUBJECTS} - {*unasked_subjects()} == {"Heating"}
    assert unasked_prompts("more")[0] == "Air conditioning"


def test_the_glossary_reaches_every_subject_and_prompt(no_seeds):
    for keyword in LEXICONS["fr"].glossary:
        QuestionFactory(text=keyword)
    assert [unasked_subjects(), *map(unasked_prompts, PROMPTS)] == [[], [], []]


def test_nothing_is_called_unasked_beside_a_question_that_cannot_be_read(no_seeds):
    QuestionFactory(text="Ha una pompa di calore?", language="it")
    assert unasked_subjects() == unasked_prompts("more") == []
