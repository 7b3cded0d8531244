"""What respondents said, as the rows that the statistics, the export and a download take."""

from collections.abc import Mapping
from typing import Any

import cattrs
import pandas as pd
from django.db.models import F, QuerySet

from audits.experiments.options import ATTRIBUTES
from audits.experiments.statements import TOPICS, Statement
from audits.models import ChoiceTask, MemoryTask, Respondent

VERDICTS = {True: "right", False: "wrong", None: "dont_know"}
NEITHER = dict.fromkeys(ATTRIBUTES)
ABOUT_A_TASK = {"household": F("respondent__household"), "experiment": F("respondent__experiment")}


def statements_of(task: MemoryTask) -> list[Statement]:
    return cattrs.structure(task.statements, list[Statement])


def answered_statements(task: MemoryTask) -> list[tuple[str, bool]]:
    """Return each statement and whether it is true, but nothing before the task is answered."""
    return [(each.text, each.is_true) for each in statements_of(task) if task.answered_at]


def memory_rows(respondents: QuerySet[Respondent]) -> pd.DataFrame:
    """Return a row for each task of these finished respondents, with the paper's six measures."""
    tasks = MemoryTask.objects.filter(respondent__in=respondents).order_by("respondent", "position")
    return pd.DataFrame(map(_scored, tasks.annotate(**ABOUT_A_TASK).values()))


def choice_rows(respondents: QuerySet[Respondent]) -> pd.DataFrame:
    """Return three rows for each choice: the two options, then "neither" without any level."""
    tasks = ChoiceTask.objects.filter(respondent__in=respondents).order_by("respondent", "position")
    return pd.DataFrame(
        {**task, **option, "choice_set": task["position"], "chosen": int(task["chosen"] == place)}
        for task in tasks.values("position", "options", "chosen", **ABOUT_A_TASK)
        for place, option in zip(ChoiceTask.Chosen, [*task["options"], NEITHER], strict=True)
    )


def _scored(task: Mapping[str, Any]) -> dict[str, Any]:
    verdicts = [
        VERDICTS[None if said is None else said == statement["is_true"]]
        for statement, said in zip(task["statements"], task["answers"], strict=True)
    ]
    return {
        **task,
        "reading_seconds": round((task["hidden_at"] - task["shown_at"]).total_seconds(), 1),
        "answer_seconds": round((task["answered_at"] - task["hidden_at"]).total_seconds(), 1),
        "right": verdicts.count("right"),
        "dont_know": verdicts.count("dont_know"),
        **dict(zip(TOPICS, verdicts, strict=True)),
    }
