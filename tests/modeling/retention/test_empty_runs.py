from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Job
from modeling.models import (
    Analysis,
    ComparedQuestion,
    Grouping,
    ModelComparison,
    ServingNetwork,
    Snapshot,
)
from modeling.retention.tasks import forget_empty_runs
from tests.support import planted
from tests.support.factories import QuestionFactory

pytestmark = pytest.mark.django_db


def ended(model, **fields):
    job = Job.objects.create(kind="any", key="any", status="done", finished_at=timezone.now())
    return model.objects.create(job=job, **fields)


def after(days):
    forget_empty_runs(timezone.now() + timedelta(days))


def test_a_refused_analysis_goes_after_30_days_with_its_snapshot():
    planted.load()
    done = planted.analyze()
    planted.analyze(start="2020-01-01", end="2020-02-01")

    after(29)
    assert Analysis.objects.count() == Snapshot.objects.count() == 2

    after(31)
    assert Analysis.objects.get() == done
    assert Snapshot.objects.get().analysis_set.get() == done


def test_a_search_for_groups_stays_if_it_has_results_or_is_under_way():
    ended(Grouping)
    found = ended(Grouping, results={"verdict": "gradual"})
    waiting = Grouping.objects.create(job=Job.objects.create(kind="any", key="any"))
    after(31)
    assert set(Grouping.objects.all()) == {found, waiting}


def test_a_comparison_stays_while_a_question_or_a_network_needs_it():
    _replaced, shown, serving = (ended(ModelComparison) for _ in range(3))
    question = QuestionFactory()
    ComparedQuestion.objects.create(
        question=question, comparison=shown, last_day="2025-01-01", results={}
    )
    ServingNetwork.objects.create(question=question, comparison=serving, model="cnn")
    after(31)
    assert set(ModelComparison.objects.all()) == {shown, serving}
