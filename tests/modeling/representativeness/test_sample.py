"""Those who take part are set beside all of the utility's meters, in a job and in an analysis."""

from datetime import timedelta

import pytest
from django.template.loader import render_to_string

from audits.comparison import operations as comparison
from common.period import Period
from common.set_history import SetHistory
from energyminder.privacy import operations as privacy
from jobs.operations import enqueue
from meters.models import Meter
from modeling.analyses import operations as analyses
from modeling.fits.publishing import forget_erased_homes
from modeling.methods.representativeness import Usage
from modeling.models import Analysis, Publication, Snapshot
from modeling.representativeness import operations, queries
from modeling.representativeness.table import Group
from modeling.representativeness.tasks import check_sample
from questions.answering import operations as answering
from tests.support import planted
from tests.support.factories import (
    LAST_DAY,
    NOW,
    HouseholdFactory,
    QuestionFactory,
    house,
    neighbours,
    store_days,
)
from tests.support.pages import text_of

WINDOW = Period.window_to(LAST_DAY)


@pytest.fixture
def town(db):
    """Twenty homes have answered, twenty more take part, and twenty do not."""
    store_days({f"other{number}": 30 for number in range(20)})
    homes, question = neighbours([10] * 20 + [20] * 20), QuestionFactory()
    for home in homes[:20]:
        answering.answer(home, question, "1", now=NOW)
    return homes


def means(table):
    samples = [row.sample and row.sample.usage for row in table.rows]
    return [table.figures.everyone, *samples]


def test_the_job_stores_the_table_and_the_page_says_it_in_words(town, client, analyst, api, work):
    assert queries.is_outdated()
    assert "against all meters" not in text_of(client.get("/progress/"))
    enqueue(check_sample)
    work()

    assert not queries.is_outdated()
    assert means(queries.newest_table()) == [Usage(60, 600), Usage(40, 450), Usage(20, 300)]
    assert (
        "Homes that take part use 25% less than the average meter. "
        "Homes that answered use 50% less than the average meter."
    ) in text_of(client.get("/progress/"))
    given = api(analyst).get("/api/v1/progress/").json()["representativeness"]
    assert (given["end"], given["samples"]["answered"]["percent"]) == ("2025-03-01", -50)
    answering.answer(town[-1], QuestionFactory(), "1", now=NOW)
    assert queries.is_outdated()


def test_meters_count_by_the_rules_of_other_figures(db):
    solar = [20] * 14 + [-6] * 14
    kwh = {"plain": 10, "gappy": [10] * 20 + [None] * 8, "dead": 0, "huge": 900, "solar": solar}
    store_days(kwh | {"withdrawn": 10, "ruled_out": 10, "left_long_ago": 12})
    house(HouseholdFactory(consented_at=None), "withdrawn")
    house(HouseholdFactory(consented_at=None), "left_long_ago", end=WINDOW.start)
    Meter.objects.filter(identifier="ruled_out").update(ruling="excluded", ruled_at=NOW)
    names = dict(Meter.objects.values_list("pk", "identifier"))
    found = zip(names.values(), queries.usage_of(list(names), WINDOW).round(), strict=True)
    assert {name: kwh for name, kwh in found if kwh >= 0} == {"plain": 300, "left_long_ago": 360}


def test_a_meter_belongs_to_whoever_lived_there_for_most_of_the_period(db):
    move = WINDOW.start + timedelta(20)
    before = house(HouseholdFactory(), "m", end=move)
    house(HouseholdFactory(), "m", start=move)
    assert queries.residents_in(WINDOW) == {before.meter_id: before.household_id}


def test_a_newcomer_changes_no_figure_in_any_period(town):
    store_days({f"far{number}": 100 for number in range(5)})
    homes = [home.pk for home in town]
    first = operations.compare({Group.TAKING_PART: homes}, WINDOW)
    homes.append(house(HouseholdFactory(), "far0").household_id)
    later = operations.compare({Group.TAKING_PART: homes}, Period.window_to(LAST_DAY, 27))
    assert means(first) == means(later) == [Usage(65, 780), Usage(40, 450)]


def test_two_tables_never_differ_by_one_home(town):
    homes = [home.pk for home in town]
    progress = operations.compare({Group.ANSWERED: homes[:21]}, WINDOW)
    analysis = operations.compare({Group.ANALYSED: homes[:20]}, WINDOW)
    assert (means(progress)[1], means(analysis)[1]) == (Usage(20, 310), Usage(15, 300))


@pytest.mark.parametrize("table_comes_first", [True, False])
def test_a_table_and_the_comparison_never_differ_by_one_home(town, table_comes_first):
    def table():
        return operations.compare({Group.ANALYSED: [home.pk for home in town[:39]]}, WINDOW)

    def average():
        return comparison.refresh().figures.get(span="window", last_day=LAST_DAY).average

    if table_comes_first:  # the fortieth home waits
        assert (means(table())[1], average()) == (Usage(35, 450), 446)
    else:  # four others sit out with it
        assert average() == 450
        table()
        stored = Publication.objects.get(kind="samples")
        sets = SetHistory.unpack(stored.homes, stored.sets, today=LAST_DAY).sets
        assert [each.bits.bit_count() for each in sets["analysed"]] == [35]


@pytest.mark.parametrize(
    ("outsiders", "everyone"), [(1, Usage(20, 300)), (14, None), (15, Usage(35, 940))]
)
def test_all_meters_less_the_export_reveal_no_outsider(db, outsiders, everyone):
    store_days({f"other{number}": 60 for number in range(outsiders)})
    homes = [home.pk for home in neighbours([10] * 20)]
    assert operations.compare({Group.TAKING_PART: homes}, WINDOW).figures.everyone == everyone


def test_an_erased_home_is_forgotten(town):
    operations.refresh()
    home = town[0]
    name = f"meter {home.occupancies.get().meter_id}:0"
    assert name in Publication.objects.get(kind="samples").homes
    privacy.erase_at_meter(home.occupancies.get().meter, now=NOW)
    forget_erased_homes()
    assert name not in Publication.objects.get(kind="samples").homes


def test_an_analysis_keeps_the_table_of_its_own_homes(db, analyst, work):
    usage = planted.load(40).usage
    store_days({f"other{number}": 60 for number in range(20)})
    analysis = Analysis.objects.get(pk=planted.analyze().pk)
    table = analysis.representativeness
    everyone = (usage.sum() + 20 * 1800) / 60
    assert means(table) == [Usage(60, round(everyone, -1)), Usage(40, round(usage.mean(), -1))]
    shown = render_to_string("modeling/representativeness/_table.html", {"table": table})
    assert f"analysis use {round(100 - 100 * usage.mean() / everyone)}% less than" in shown

    store_days({f"new{number}": 5 for number in range(20)})
    again = analyses.repeat(analysis, seed=1, by=analyst)
    work()
    assert Analysis.objects.get(pk=again.pk).representativeness == table
    Snapshot.objects.update(sample=None)
    assert Analysis.objects.first().representativeness is None
