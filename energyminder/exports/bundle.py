"""Writing the export: every file from one moment of the database."""

import io
import json
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.template.loader import render_to_string

from audits.experiments import queries as experiment_queries
from audits.models import Tip
from common.progress import Progress
from common.tables import writing
from energyminder.exports import codebook, hours, rows
from energyminder.exports.languages import Translations
from households.queries import current_study, frozen_study, participants
from modeling.analyses.files import write_aggregates
from modeling.analyses.queries import finished_analyses
from modeling.forecasts import queries as forecast_queries
from modeling.groups import queries as group_queries
from modeling.models import Fit
from modeling.networks import queries as network_queries
from modeling.patterns import queries as pattern_queries
from modeling.surveys.files import WORDING_COLUMNS
from questions import queries as question_queries
from questions.answering import queries as answering_queries
from tariffs import queries as tariff_queries
from tariffs.serializers import TariffSerializer
from trials.models import Arm
from trials.queries import started_trials, today_at
from trials.results.queries import summary
from weather import queries as weather_queries


@dataclass(frozen=True)
class Contents:
    """Whose data an export holds, and whose hourly readings."""

    households: list[int]
    hourly_households: list[int]


def write(
    file: IO[bytes], *, now: datetime, hourly: bool = False, progress: Progress = lambda share: None
) -> Contents:
    """Write the zip, and return who is in it. `progress` must not write to the database."""
    with frozen_study(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        pseudonyms = _pseudonyms()
        sharing = hours.households() if hourly else set()
        with_hours = {pk: name for pk, name in pseudonyms.items() if pk in sharing}
        asked = list(question_queries.ever_opened().select_related("merge__into").order_by("pk"))
        latest = rows.matrix(pseudonyms, asked, question_queries.all_answer_values())
        first = rows.matrix(pseudonyms, asked, answering_queries.first_answers())
        wording = "".join(each.key + "".join(each.options) for each in asked)
        wording += "".join(Arm.objects.values_list("name", flat=True))
        large = {
            "households.csv": rows.households(pseudonyms),
            "answers.csv": rows.answers(asked, latest),
            "first_answers.csv": rows.answers(asked, first),
            "answer_history.csv": rows.history(pseudonyms, asked),
            "prompted.csv": rows.prompted(pseudonyms, asked),
            "tip_marks.csv": rows.tip_marks(pseudonyms),
            "showings.csv": rows.showings(pseudonyms, asked),
            "careless.csv": rows.careless(pseudonyms),
            "groups.csv": rows.groups(pseudonyms),
            "assignments.csv": rows.assignments(pseudonyms),
            "rollouts.csv": rows.rollouts(pseudonyms),
            "quizzes.csv": rows.quiz_scores(pseudonyms),
            "memory_tasks.csv": rows.memory_tasks(pseudonyms),
            "choices.csv": rows.choices(pseudonyms),
            "usage.csv": rows.usage(pseudonyms),
        }
        if hourly:
            large[codebook.HOURLY] = hours.rows(with_hours)
        for done, (name, table) in enumerate(large.items(), start=1):
            progress(done / (len(large) + 1))
            encoding = writing.encoding_for("" if name.endswith("usage.csv") else wording)
            member = ZipInfo(name, now.timetuple()[:6])
            member.compress_type = ZIP_DEFLATED
            stream = archive.open(member, "w", force_zip64=True)
            with io.TextIOWrapper(stream, encoding, newline="") as text:
                writing.write_rows(text, table)

        translated = {
            "questions.csv": Translations(asked, WORDING_COLUMNS),
            "tips.csv": Translations(Tip.objects.all(), Tip.TRANSLATED),
        }
        described = rows.questions(asked, [latest, first], translated["questions.csv"])
        archive.writestr("questions.csv", writing.to_csv(described))
        archive.writestr("mailings.csv", writing.to_csv(rows.mailings()))
        archive.writestr("weather.csv", writing.to_csv(rows.weather()))
        archive.writestr("tips.csv", writing.to_csv(rows.tips(translated["tips.csv"])))
        tariffs = TariffSerializer(tariff_queries.of_the_study(), many=True)
        archive.writestr("tariffs.json", json.dumps(tariffs.data, indent=2))
        meanings = codebook.rows(asked, translated, hourly=hourly)
        archive.writestr("codebook.csv", writing.to_csv(meanings))
        archive.writestr("results/audit.json", _audits())
        for name, results in _results(now).items():
            archive.writestr(f"results/{name}.json", json.dumps(results, indent=2))
        if analysis := finished_analyses().first():
            write_aggregates(archive, analysis, "results/")
        about = {"study": current_study(), "now": now, "households": len(pseudonyms)}
        about |= {"weather": weather_queries.summary(), "hourly": hourly, "hours": len(with_hours)}
        archive.writestr("README.txt", render_to_string("energyminder/exports/readme.txt", about))
    return Contents(list(pseudonyms), list(with_hours))


def _pseudonyms() -> dict[int, str]:
    """Return each participant's pseudonym, sorted so that no file's order says who joined when."""
    named = {each.pk: each.pseudonym for each in participants().only("pseudonym_salt")}
    return dict(sorted(named.items(), key=lambda pair: pair[1]))


def _results(now: datetime) -> dict[str, list[dict[str, Any]]]:
    return {
        "networks": network_queries.summaries(),
        "patterns": [pattern_queries.summary(each) for each in pattern_queries.patterns()],
        "forecasts": forecast_queries.results(),
        "groups": [group_queries.summary(each) for each in group_queries.finished_groupings()],
        "trials": [summary(each, today_at(now)) for each in started_trials()],
        "experiments": list(map(experiment_queries.summary, experiment_queries.experiments())),
    }


def _audits() -> str:
    fits = {
        fit.method: {
            "verdict": fit.verdict,
            "households": fit.households,
            "last_day": fit.last_day,
            "cv_r2": fit.cv_r2,
            "questions": fit.model.questions,
            "model": fit.numbers,
        }
        for fit in Fit.objects.order_by("pk")
    }
    return json.dumps(fits, indent=2, default=str)
