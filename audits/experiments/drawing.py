"""Drawing all that one respondent will be shown."""

from random import Random

import cattrs

from audits.experiments import statements
from audits.experiments.examples import SUBJECTS, Example
from audits.experiments.options import OPTIONS, TIPS, VIEWS
from audits.models import ChoiceTask, MemoryTask, Respondent

MEMORY_TASKS = 4
CHOICE_TASKS = 5


def memory_tasks(respondent: Respondent, rng: Random) -> list[MemoryTask]:
    """Return four views in random order, each with an example of its own.

    No subject is named in two tasks, or one that came before would be known to be false.
    """
    subjects, tasks = rng.sample(list(SUBJECTS), 2 * MEMORY_TASKS), []
    for position, view in enumerate(rng.sample(VIEWS, MEMORY_TASKS), start=1):
        example = Example.draw(subjects.pop(), rng)
        asked = statements.about(example, subjects.pop(), rng)
        tasks.append(
            MemoryTask(
                respondent=respondent,
                position=position,
                view=view.value,
                example=cattrs.unstructure(example),
                statements=cattrs.unstructure(asked),
            )
        )
    return tasks


def choice_tasks(respondent: Respondent, rng: Random) -> list[ChoiceTask]:
    """Return five pairs of different options. The two of a pair show the same example."""
    return [
        ChoiceTask(
            respondent=respondent,
            position=position,
            example=cattrs.unstructure(Example.draw(subject, rng)),
            options=cattrs.unstructure(rng.sample(OPTIONS, 2)),
        )
        for position, subject in enumerate(rng.sample(list(TIPS), CHOICE_TASKS), start=1)
    ]
