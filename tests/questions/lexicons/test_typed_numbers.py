import pytest
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext
from hypothesis import example, given
from hypothesis import strategies as st

from questions.numbers import as_typed, read_number, write_number

ABOUT = {
    "en": "How many bulbs are on for 1 to 4 hours?",
    "fr": "Combien d’heures par semaine tourne la climatisation centrale, en °C ou en € ?",
    "de": "Wie viele Stunden pro Woche sind Kinder auf wie vielen m² zu Hause?",
    "es": "¿Cuántas horas a la semana pasan los niños en casa?",
    "it": "Quante ore?",
}
NO_NUMBER = "Please type a number, such as 3 or 2.5."
ONE_NUMBER = "Please type one number. Your best guess is fine."
ONLY_NUMBER = "Please type only the number, in digits and in the unit that is asked for."

# fmt: off
READ = {
    "fr": {
        "1,5": 1.5, "1.5": 1.5, "1 500": 1500, "1\u202f500,25": 1500.25, "1\xa0500h": 1500,
        "1’500": 1500, "deux": 2, "Cinq": 5, "zéro": 0, "dix-sept": 17, "dix huit": 18, "neuf": 9,
        "aucune": 0, "pas d’heures": 0, "environ 3": 3, "à peu près trois": 3, "3 environ": 3,
        "une douzaine": 12, "une dizaine d’heures": 10, "une demi-heure": 0.5, "deux et demi": 2.5,
        "3 fois par semaine": 3, "2 h": 2, "19,5 ºC": 19.5, "moins 5": -5, "120 euros": 120,
    },
    "de": {
        "1,5": 1.5, "1.500": 1500, "1.500,5": 1500.5, "1'500.50": 1500.5, "1\u2009500": 1500,
        "anderthalb": 1.5, "zweieinhalb Stunden": 2.5, "eine halbe Stunde": 0.5, "fünf": 5,
        "zwoelf": 12, "keine": 0, "gar keine Kinder": 0, "ein Kind": 1, "ca. 3": 3, "3 Std.": 3,
        "ungefähr drei": 3, "zweimal pro Woche": 2, "3-mal": 3, "ein Dutzend": 12, "85 qm": 85,
        "85 Quadratmeter": 85, "120.-": 120,
    },
    "es": {
        "1,5": 1.5, "1'5": 1.5, "1 500": 1500, "1.500,5": 1500.5, "once": 11, "cero": 0,
        "cuatro": 4, "dieciséis": 16, "una docena": 12, "media hora": 0.5, "dos y media": 2.5,
        "un par de horas": 2, "ninguno": 0, "unas 3 horas": 3, "más o menos 3": 3, "una vez": 1,
        "2 veces a la semana": 2, "un niño": 1,
    },
    "it": {"1,5": 1.5, "3 ore": 3},
}
REFUSED = [
    ("fr", ONE_NUMBER, ["3 à 4", "entre 3 et 4", "deux ou trois", "1h30", "vingt et un"]),
    ("fr", ONLY_NUMBER, ["deux cent", "un peu", "un quart", "2 par jour", "quatre-vingts"]),
    ("fr", NO_NUMBER, ["moins de 3", "beaucoup", "1'5", "1,5 000", "once"]),
    ("de", ONE_NUMBER, ["3 bis 4", "zwischen 3 und 4", "zwei bis drei", "3–4"]),
    ("de", ONLY_NUMBER, ["ein paar", "2 Mio", "30 Minuten", "keine Ahnung", "3 oder mehr"]),
    ("de", NO_NUMBER, ["einundzwanzig", "zweihundert", "einige"]),
    ("es", ONE_NUMBER, ["de 3 a 4", "dos o tres"]),
    ("es", ONLY_NUMBER, ["2 mil", "un poco", "3 o más", "ninguna idea"]),
    ("es", NO_NUMBER, ["unos", "no sé", "menos de 3"]),
    ("en", ONE_NUMBER, ["3 to 4", "1-4"]),
    ("it", NO_NUMBER, ["due", "once"]),
]
# fmt: on


def refusal(typed, about=""):
    with pytest.raises(ValidationError) as refused:
        read_number(typed, about=about)
    return refused.value.message


@pytest.mark.parametrize("language", READ)
def test_it_reads_what_people_type_in_their_language(language):
    with translation.override(language):
        found = {typed: read_number(typed, about=ABOUT[language]) for typed in READ[language]}
    assert found == READ[language]


@pytest.mark.parametrize(("language", "message", "texts"), REFUSED)
def test_it_names_what_is_wrong(language, message, texts):
    with translation.override(language):
        found = {typed: refusal(typed, ABOUT[language]) for typed in texts}
        assert found == dict.fromkeys(texts, gettext(message))


@pytest.mark.parametrize(
    ("language", "typed"),
    [("fr", "1.500"), ("fr", "1,500"), ("de", "1,500"), ("es", "1.500"), ("es", "1'500")],
)
def test_three_digits_after_a_mark_are_asked_about_unless_the_range_settles_it(language, typed):
    with translation.override(language):
        assert "1500" in refusal(typed)
        assert refusal(typed).count("1,5") == 2
        assert "1,50" not in refusal(typed)
        assert read_number("1,5000") == read_number(typed, fits=lambda number: number < 24) == 1.5


def test_a_french_appliance_that_is_brand_new_is_not_nine_years_old():
    with translation.override("fr"):
        assert refusal("neuf", "Quel âge a votre frigo ?") == gettext(NO_NUMBER)
        assert read_number("neuf ans", about="ans Quel âge a votre frigo ?") == 9


@pytest.mark.parametrize("language", ["fr", "de", "es", "it"])
@given(thousandths=st.integers(-(10**11), 10**11))
@example(thousandths=1125)
@example(thousandths=12_345_000)
def test_what_is_shown_reads_back(language, thousandths):
    number = thousandths / 1000
    with translation.override(language):
        assert read_number(write_number(number)) == read_number(as_typed(number)) == number
