"""The replay at 20 questions a home, through a real database and the site's own operations."""

import json
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count

import django
import numpy as np
import pandas as pd
from django.core.management import call_command
from django.db import connection
from sklearn.metrics import r2_score

from benchmarks.common import Targets, run, scratch_study, write_crowd_study
from benchmarks.crowd import share
from benchmarks.replay import HOMES, Crowd, Replay, encoder, one_thread
from benchmarks.routing_quality import HOMES_BETWEEN_REFITS, SEEDS

MOST_ASKED = 20


def open_questions(crowd: Crowd, how_many: int, now: datetime) -> None:
    from questions.models import Question
    from questions.moderation import operations as moderation
    from questions.similarity import operations as similarity

    for key, row in crowd.questions.iloc[Question.objects.count() : how_many].iterrows():
        options = list(crowd.everything.options.get(key, []))
        draft = Question(key=key, text=row.text, kind=row.kind, unit=row.unit, options=options)
        moderation.add(draft, by=None, now=now)
    while similarity.uncompared(encoder()).exists():
        similarity.compare_new(encoder(), now=now)


def visit(
    crowd: Crowd, home: int, clock: Iterator[datetime], rng: np.random.Generator
) -> Iterator[float]:
    """Yields how long each choice of a question took."""
    from households.consent.operations import enrol_surveyed
    from meters.imports.writing import meters_of
    from meters.occupancies.operations import start_imported_occupancies
    from questions import queries
    from questions.answering import operations as answering
    from questions.routing import operations as routing

    truth, patience = crowd.everything.answers.iloc[home], crowd.patience[home]
    (household,) = enrol_surveyed([truth.name], now=next(clock))
    start_imported_occupancies({household: meters_of(None, [truth.name])[truth.name]})
    for _ in range(MOST_ASKED):
        started = time.perf_counter()
        question, held_back = routing.next_question(household, now=next(clock), rng=rng)
        yield time.perf_counter() - started
        if (
            not patience
            or (question := question or queries.first_open_question(household, held_back)) is None
        ):
            return
        if np.isnan(truth[question.key]):
            answering.mark_not_applicable(household, question, now=next(clock))
        else:
            answering.answer(household, question, truth[question.key], now=next(clock))
            patience -= 1


def study(seed: int) -> dict[str, float]:
    from modeling.fits.operations import refit
    from questions.models import Likeness, Question
    from questions.routing.operations import routing_weights

    call_command("migrate", verbosity=0)
    connection.cursor().execute("PRAGMA synchronous=OFF")
    Question.objects.all().delete()
    write_crowd_study("files", "--seed", str(seed))
    call_command("import_readings", "files/usage.csv", stdout=sys.stderr)

    crowd, rng, choosing = Crowd.build(seed), np.random.default_rng(seed), []
    clock = (datetime(2021, 1, 1, tzinfo=UTC) + timedelta(seconds=3 * tick) for tick in count())
    for arrived, home in enumerate(crowd.arrivals, start=1):
        open_questions(crowd, crowd.finds[home], next(clock))
        choosing += visit(crowd, home, clock, rng)
        if arrived % HOMES_BETWEEN_REFITS == 0 or arrived == HOMES:
            (fit,) = refit(["screened"])

    # The held-out homes teach the study nothing, so they stay out of its database.
    later = Replay(crowd, seed, most_asked=MOST_ASKED, by_evidence=True)
    later.weights = pd.Series(routing_weights()).reindex(later.keys, fill_value=1).to_numpy()
    alike = Likeness.objects.filter(basis=Likeness.Basis.ANSWERS)
    later.set_twins(alike.values_list("question__key", "other__key"))
    held_out = later.held_out()
    return {
        "r2": r2_score(held_out.usage, fit.model.predict(held_out.answers)),
        "named": len(fit.model.questions),
        "decoys": share(set(fit.model.questions), crowd.decoys),
        "ms to choose, first homes": 1000 * statistics.median(choosing[:1000]),
        "ms to choose, last homes": 1000 * statistics.median(choosing[-1000:]),
    }


def main() -> None:
    def in_own_process(seed: int) -> dict[str, float]:
        return json.loads(run(sys.executable, "-m", __spec__.name, str(seed)).output)

    with ThreadPoolExecutor(2) as pool:
        runs = pd.DataFrame(pool.map(in_own_process, SEEDS), SEEDS)
    print(runs.round(3).to_string(), "Means:", runs.mean().round(3).to_string(), sep="\n")
    targets, r2, decoys = Targets(), runs.r2.mean(), runs.decoys.mean()
    targets.check(f"held-out R² {r2:.3f}", r2 >= 0.23, "0.23, aiming for 0.30")
    targets.check(f"decoys {decoys:.1%}", decoys <= 0.1, "at most 10%")
    targets.exit()


if __name__ == "__main__":
    if sys.argv[1:]:
        one_thread()
        with scratch_study():
            django.setup()
            print(json.dumps(study(int(sys.argv[1]))))
    else:
        main()
