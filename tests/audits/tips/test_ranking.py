"""The shipped tips, for homes that are described by a breakdown and some answers."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

import pytest

from audits.models import Tip
from audits.tips import queries
from audits.tips.ranges import Range
from audits.tips.ranking import Guess, Home, best_of, rank
from audits.tips.seasons import coverage_of, is_southern
from audits.tips.sizes import Method, sizes_of
from common.period import Period
from modeling.baselines.appliances import Appliance, Said
from modeling.methods.baseline.results import Breakdown, EndUse, Part
from questions.models import Question
from tariffs.money import Money

YEAR = Period(date(2023, 1, 1), date(2024, 1, 1))
WINTER = Period(date(2023, 1, 1), date(2023, 2, 19))
SUMMER = Period(date(2023, 7, 1), date(2023, 8, 19))
HEATS = {Appliance.ELECTRIC_HEATING, Appliance.MAIN_ELECTRIC_HEATING}
LOWER, PUMP = "Try the heating one degree lower", "Get a quote for a heat pump"
STANDBY, CHARGE = "Find out what stays on at night", "Charge the car in your cheapest hours"
SETBACK = "Turn the heating down at night or while you are out"
HEATER = "Run a plug-in heater only while you are beside it"
HUNGRIEST = "Find your hungriest appliances"


@dataclass(frozen=True)
class Prices:
    """A kWh costs 0.3, or `night` from midnight until 06:00."""

    night: float = 0.3

    def worth(self, kwh, *, hours=None):
        start, end = hours or (0, 24)
        clock = [hour % 24 for hour in range(start, end if end > start else end + 24)]
        price = sum(self.night if hour < 6 else 0.3 for hour in clock) / len(clock)
        return Money(Decimal(kwh * price), "£", is_estimate=True)


def breakdown(kwh, period=YEAR, hours=None, **parts):
    exact = {EndUse(name): Part(each, each, each) for name, each in parts.items()}
    return Breakdown(period, kwh, exact, hours)


HEATED = breakdown(12000, always_on=1500, heating=8000, cooling=0)


@pytest.fixture
def tips(db):
    library = queries.library()
    return lambda *known, **more: {e.tip.title: e for e in rank(library, Home(*known, **more))}


def about(found, subject):
    return [title for title, each in found.items() if each.tip.subject == subject]


def test_a_saving_is_a_share_of_its_part_in_kwh_and_money(tips):
    found = tips(HEATED, Said(has=HEATS), prices=Prices())
    assert next(iter(found)) == LOWER
    assert found[LOWER].saving == "This could save 400 to 800 kWh a year, or £120 to £240 a year."
    assert found[STANDBY].saving == "This could save about 100 kWh a year, or about £30 a year."
    assert found[LOWER].working == [
        "This saves 5% to 10% of your heating.",
        "We put that use at about 8,000 kWh a year.",
        "That comes from your own readings.",
    ]
    kinds = [each.tip.kind for each in found.values()]
    assert kinds == sorted(kinds)


def test_a_tip_from_the_meter_alone_says_if(tips):
    found = tips(HEATED)
    assert (
        found[LOWER].saving
        == "If you heat with electricity, this could save 400 to 800 kWh a year."
    )
    assert found[PUMP].condition == "If you heat with electricity and you have no heat pump"
    assert all(found[title].condition for title in about(found, "heating"))


def test_a_heat_pump_is_neither_bought_again_nor_set_back(tips):
    said = Said(has={*HEATS, Appliance.HEAT_PUMP, Appliance.ELECTRIC_WATER_HEATER})
    found = tips(HEATED, said)
    assert about(found, "heating") == [
        LOWER,
        "Let the heat pump run low and steady",
        "Have the heat pump serviced if it has been neglected",
        "Insulate the roof and seal the house's leaks",
        "Seal the draughts",
    ]
    assert "Make your next water heater a heat-pump model" not in found


def test_a_home_that_heats_with_gas_gets_no_heating_tip_whatever_its_meter_shows(tips):
    assert about(tips(HEATED, Said(denies=HEATS)), "heating") == []


def test_measured_heating_beside_gas_is_the_plug_in_heaters(tips):
    said = Said(has={Appliance.ELECTRIC_HEATING, Appliance.ELECTRIC_DRYER}, denies=HEATS)
    answers = {Question.objects.get(key="starter_heaters").pk: 2}
    found = tips(breakdown(7000, always_on=1100, heating=2500, cooling=0), said, answers)
    assert [(title, each.saving) for title, each in found.items()][:3] == [
        (SETBACK, "On your plug-in heaters, this could save about 250 kWh a year."),
        (LOWER, "On your plug-in heaters, this could save 120 to 250 kWh a year."),
        (HEATER, "Going by cold days, your plug-in heaters use about 2,500 kWh a year."),
    ]
    assert about(found, "heating")[3:] == ["Seal the draughts"]
    assert about(tips(breakdown(7000), said, answers), "heating") == [HEATER]


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [(1105, 1114, "about 75"), (758, 788, "about 50"), (320, 970, "about 20 to 65")],
)
def test_a_saving_claims_no_more_than_is_known(tips, low, high, words):
    year = Breakdown(YEAR, 3000, {EndUse.ALWAYS_ON: Part(high, low, high)})
    assert tips(year)[STANDBY].in_kwh == f"{words} kWh a year"


@pytest.mark.parametrize(
    ("always_on", "titles"),
    [(900, [STANDBY, HUNGRIEST]), (0, [HUNGRIEST, "Boil only what you will drink"])],
)
def test_the_best_tips_are_two_and_on_different_subjects_if_there_are_any(db, always_on, titles):
    year = breakdown(3000, always_on=always_on, heating=0, cooling=0)
    ranked = rank(queries.library(), Home(year), fewest=2)
    assert [each.tip.title for each in best_of(ranked)] == titles


def test_a_boilers_pump_is_not_taken_for_electric_heating(tips):
    assert about(tips(breakdown(3000, always_on=900, heating=300)), "heating") == []


def test_an_apartment_has_no_roof_to_insulate(tips):
    roof = "Insulate the roof and seal the house's leaks"
    found = [tips(HEATED, Said(has=HEATS, starters={"starter_home": kind})) for kind in (0, 2)]
    assert (found[0][roof].condition, roof in found[1]) == ("", False)


def test_a_dryer_is_sized_by_its_loads_and_not_by_the_rest(tips):
    said = Said(has={Appliance.ELECTRIC_DRYER}, starters={"starter_dryer": 2})
    title = "If you buy a dryer, choose a heat-pump model"
    assert tips(breakdown(20000), said)[title].worth.kwh == Range(40, 310)
    assert tips(None, said)[title].worth.kwh == Range(40, 310)
    assert about(tips(breakdown(20000)), "dryer") == []


def test_typical_sizes_fit_together_in_the_part_that_holds_them():
    has = {Appliance.ELECTRIC_DRYER, Appliance.ELECTRIC_WATER_HEATER, Appliance.ELECTRIC_CAR}
    said = Said(has=has, starters={"starter_dryer": 10, "starter_people": 5})
    sizes = sizes_of(breakdown(1500, always_on=500), said, is_southern=False)
    found = [sizes[name].kwh for name in ("hot_water", "dryer", "car")]
    assert sum(each.low for each in found) == pytest.approx(400)
    assert [each.rounded().high for each in found] == [680, 460, 460]


def test_a_night_block_comes_before_standby_without_weather(tips):
    found = tips(breakdown(8000, WINTER, (22, 6), always_on=320, block=7500))
    first = next(iter(found.values()))
    assert (first.tip.title, first.size.part) == (LOWER, EndUse.BLOCK)
    assert first.because.startswith("Something large ran mostly from 22:00 to 06:00 (1 January")


def test_seven_winter_weeks_are_not_a_seventh_of_a_years_heating(tips):
    advice = tips(breakdown(3000, WINTER, always_on=200, heating=2000))[LOWER]
    assert advice.size.kwh.rounded() == Range(3800, 9200)  # and not 14,900
    assert advice.working[-1].startswith("We have only 1 January – 18 February 2023")


def test_summer_gives_no_figure_for_heating_unless_it_is_winter_in_the_south():
    found = breakdown(3000, SUMMER, always_on=200, heating=400)
    north, south = (
        sizes_of(found, Said(has=HEATS), is_southern=s)["heating"] for s in (False, True)
    )
    assert (north.method, south.method) == (Method.UNKNOWN, Method.MEASURED)
    assert [is_southern(each) for each in ("Australia/Perth", "Europe/Oslo", "UTC")] == [
        True,
        False,
        False,
    ]


def test_days_without_readings_are_allowed_for(tips):
    assert coverage_of(YEAR).heating == Range(1, 1)
    half = replace(breakdown(2000, always_on=1000, heating=0, cooling=0), missing_days=182)
    assert tips(half)[STANDBY].size.kwh.rounded() == Range(1700, 2200)


@pytest.mark.parametrize(
    "year",
    [
        None,
        breakdown(0, always_on=0),
        breakdown(100, Period(date(2023, 1, 1), date(2023, 1, 11)), always_on=30),
        breakdown(4_000_000, always_on=1_000_000),
    ],
    ids=["no readings", "a dead meter", "ten days", "the wrong unit"],
)
def test_without_usable_readings_there_are_tips_but_no_figures(tips, year):
    found = tips(year, prices=Prices())
    assert next(iter(found)) == STANDBY
    assert [each.in_kwh + each.in_money for each in found.values()] == [""] * len(found)


def test_moving_a_charge_saves_money_and_no_kwh_and_only_where_the_tariff_pays(tips):
    said = Said(has={Appliance.ELECTRIC_CAR})
    evening, night = (breakdown(7000, hours=at, block=3000) for at in [(18, 22), (1, 5)])
    advice = tips(evening, said, prices=Prices(night=0.1))[CHARGE]
    assert (advice.in_kwh, advice.in_money) == ("", "£210 to £560 a year")
    assert tips(None, said, prices=Prices(night=0.1))[CHARGE].in_money == "up to £560 a year"
    assert CHARGE not in tips(night, said, prices=Prices(night=0.1))
    assert CHARGE not in tips(evening, said, prices=Prices())


def test_a_cost_is_set_against_the_saving(db):
    Tip.objects.filter(title=PUMP).update(cost=9000)
    ranked = rank(queries.library(), Home(HEATED, prices=Prices()))
    pump = next(each for each in ranked if each.tip.title == PUMP)
    assert pump.payback == "That is paid back in 6 to 8 years."


def test_a_guess_brings_tips_with_an_if_but_never_the_first(tips):
    guess = Guess(Question.objects.get(key="starter_car"), True, "It looks so.")
    found = tips(breakdown(7000, always_on=200, heating=0), prices=Prices(0.1), guesses=[guess])
    assert list(found)[:2] == ["Find your hungriest appliances", CHARGE]
    assert (found[CHARGE].condition, found[CHARGE].because) == (
        "If you charge a car at home",
        "It looks so.",
    )


def test_ranking_takes_no_query(db, django_assert_num_queries):
    library = queries.library()
    with django_assert_num_queries(0):
        assert [each.tip.title for each in best_of(rank(library, Home(HEATED)))] == [LOWER, STANDBY]
