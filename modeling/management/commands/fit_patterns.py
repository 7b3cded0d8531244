"""The `fit_patterns` command."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from common import privacy_gate
from households.management.base import StudyCommand
from jobs.models import Status
from jobs.running import run_here
from modeling import neural
from modeling.management.options import check_seed
from modeling.methods.patterns.results import Model, Training
from modeling.models import ComparedQuestion, ModelComparison, Pattern, PatternRun
from modeling.models.networks import MAX_ENSEMBLE_SIZE, MAX_EPOCHS
from modeling.networks.queries import QUESTIONS_BY_DEFAULT
from modeling.networks.tables import QuestionTables
from modeling.networks.tasks import compare_models
from modeling.patterns import fitting, queries

NETWORK_OPTIONS = ["question", "ensemble_size", "epochs"]


class Command(StudyCommand):
    help = "Refit the daily-pattern models now."
    works_when_closed = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--seed", type=int, default=0, help="another split of the homes")
        parser.add_argument("--json", action="store_true", help="Print the result as JSON.")
        group = parser.add_argument_group("neural networks")
        group.add_argument(
            "--compare", action="store_true", help="also train CNN and InceptionTime"
        )
        group.add_argument(
            "--question",
            action="append",
            metavar="KEY",
            help=f"may be repeated (default: the forest's best {QUESTIONS_BY_DEFAULT})",
        )
        for name, most in [("ensemble_size", MAX_ENSEMBLE_SIZE), ("epochs", MAX_EPOCHS)]:
            about = f"InceptionTime's, up to {most} (default: {getattr(Training, name)})"
            group.add_argument(f"--{name.replace('_', '-')}", type=int, metavar="N", help=about)

    def handle(self, *, seed: int, compare: bool, **options: Any) -> None:
        check_seed(seed)
        given = {name: options[name] for name in NETWORK_OPTIONS if options[name] is not None}
        if given and not compare:
            raise CommandError("--question, --ensemble-size and --epochs need --compare.")
        keys = given.pop("question", [])
        comparison = _checked(ModelComparison(seed=seed, **given)) if compare else None
        with self.progress("Fitting") as progress:
            refit = fitting.refit(seed=seed, keep_forests=compare, progress=progress)
        patterns = queries.patterns()
        compared = self._compare(comparison, keys, patterns, refit) if comparison else {}

        lines, summaries = [], []
        for pattern in patterns:
            found = compared.get(pattern.question_id)
            lines += [_line(pattern), *(_lines_of_networks(found) if found else [])]
            models = {"models": _aucs(pattern, found)} if compare else {}
            summaries.append(queries.summary(pattern) | models)
        self.report(summaries, "\n".join(lines) or _why_none(refit.run), as_json=options["json"])

    def _compare(
        self,
        comparison: ModelComparison,
        keys: list[str],
        patterns: list[Pattern],
        refit: fitting.Refit,
    ) -> dict[int, ComparedQuestion]:
        tried = [pattern.question.key for pattern in patterns]
        if unknown := [key for key in keys if key not in tried]:
            raise CommandError(
                f"--question: no question that was tried has the key {unknown[0]!r}."
            )
        comparison.keys = keys or tried[:QUESTIONS_BY_DEFAULT]
        if not keys and len(tried) > QUESTIONS_BY_DEFAULT:
            note = (
                f"Comparing on the best {QUESTIONS_BY_DEFAULT} questions. --question names others."
            )
            self.stderr.write(note, style_func=str)
        with self.progress("Training networks") as progress:
            run_here(compare_models, comparison, progress, refit=refit)
        if comparison.job.status != Status.DONE:
            raise CommandError("The comparison did not finish.")
        return comparison.questions.in_bulk(field_name="question_id")


def _checked(comparison: ModelComparison) -> ModelComparison:
    neural.require()
    if not 1 <= comparison.ensemble_size <= MAX_ENSEMBLE_SIZE:
        raise CommandError(f"--ensemble-size must be from 1 to {MAX_ENSEMBLE_SIZE}.")
    if not 1 <= comparison.epochs <= MAX_EPOCHS:
        raise CommandError(f"--epochs must be from 1 to {MAX_EPOCHS}.")
    return comparison


def _aucs(pattern: Pattern, compared: ComparedQuestion | None) -> dict[str, float | None]:
    if compared is None:
        return dict.fromkeys(Model) | {Model.FOREST: pattern.skill.auc}
    return {model: scores.skill.auc for model, scores in compared.found.models.items()}


def _lines_of_networks(compared: ComparedQuestion) -> list[str]:
    _forest, *networks = QuestionTables(compared, None).rows
    return [f"  {row.name}: AUC {row.scores.skill.auc:.2f}. {row.verdict}." for row in networks]


def _line(pattern: Pattern) -> str:
    if not pattern.beats_chance:
        verdict = "not convincing"
    elif pattern.is_shown:
        verdict = "shown to households"
    else:
        verdict = "beats chance; a moderator can allow it on the Guesses page"
    skill = pattern.skill
    return f"{pattern.question.key}: AUC {skill.auc:.2f} on {skill.homes:,} homes, {verdict}"


def _why_none(run: PatternRun) -> str:
    return (
        f"No question was tried. One needs {privacy_gate.MIN_HOMES} admitted homes that said "
        "yes and as many that said no, each with two weeks of readings by the hour. "
        f"Homes with such readings: {run.homes:,}."
    )
