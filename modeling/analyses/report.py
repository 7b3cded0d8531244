"""A finished analysis beside its questions' words, for the page and for every file."""

import math
from base64 import b64encode
from dataclasses import dataclass

from django.utils.functional import cached_property

from common import privacy_gate
from common.charts import Chart
from modeling.analyses import charts, labels, snapshots
from modeling.methods.expost.findings import QuestionResult, Skill
from modeling.models import Analysis, Snapshot
from questions.models import Origin, Question

SHORTEST_RANKING, LONGEST_RANKING = 20, 100
STRONG_CORRELATION, ANY_CORRELATION = 0.15, 0.01
MOST_CORRELATIONS = 50
COMPARED_RANKS = 20


@dataclass(frozen=True)
class Row:
    """A question beside its results."""

    question: Question
    result: QuestionResult
    answers: int | None  # as far as it may be shown

    @property
    def is_expert(self) -> bool:
        return self.question.origin == Origin.EXPERT

    @property
    def correlated_option(self) -> str:
        option = self.result.correlated_option
        return "" if option is None else self.question.worded.options[option]

    @property
    def correlated_words(self) -> str:
        """Return the question's text, after the option that its correlation is for."""
        option, text = self.correlated_option, self.question.worded.text
        return f"[{option}] {text}" if option else text

    @property
    def comparison(self) -> str:
        return labels.comparison(self.question, self.result.effect) if self.result.effect else ""

    @property
    def dependence(self) -> Chart | None:
        return charts.dependence(self.question, self.result.effect) if self.result.effect else None


@dataclass(frozen=True)
class RankComparison:
    """The top questions by correlation, and by the forests' importance."""

    by_correlation: list[Row]
    by_importance: list[Row]

    @property
    def links(self) -> list[tuple[int, int]]:
        """Return the two ranks of each question that is in both lists."""
        return [
            (left, self.by_importance.index(row) + 1)
            for left, row in enumerate(self.by_correlation, start=1)
            if row in self.by_importance
        ]


@dataclass(frozen=True)
class Report:
    """What the pages and files show of a finished analysis.

    With `public`, it leaves out the pattern of gaps and every count of under 15 homes.
    Unless `translated`, its questions have only their original wording.
    """

    analysis: Analysis
    public: bool = False
    translated: bool = False

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot.objects.defer("arrays", "households").get(analysis=self.analysis)

    @cached_property
    def rows(self) -> list[Row]:
        """Return all questions by the forests' ranking, with the unanswered ones at the end."""
        questions = snapshots.questions_in(self.snapshot)
        if self.translated:
            snapshots.add_translations(questions)
        results = self.analysis.findings.questions
        return [
            Row(questions[result.key], result, self._shown_count(result.answers))
            for result in sorted(results, key=lambda each: each.importance_rank or math.inf)
        ]

    @cached_property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.result.importance_rank]

    @cached_property
    def answered(self) -> list[Row]:
        """Return the questions that have answers, in the order in which they were asked."""
        rows = {row.question.key: row for row in self.rows}
        return [rows[each.key] for each in self.analysis.findings.questions if each.answers]

    @property
    def tested(self) -> list[Row]:
        return [row for row in self.rows if row.result.p is not None]

    @property
    def supported(self) -> list[Row]:
        rows = {row.question.key: row for row in self.rows}
        return [rows[result.key] for result in self.analysis.findings.supported]

    @property
    def within_cutoff(self) -> list[Row]:
        return self.ranked[: int(self.analysis.findings.published.cutoff or 0)]

    @property
    def top(self) -> list[Row]:
        return self.ranked[: min(max(len(self.within_cutoff), SHORTEST_RANKING), LONGEST_RANKING)]

    @property
    def answers(self) -> int:
        return sum(row.result.answers for row in self.rows)

    @property
    def percent_empty(self) -> int:
        cells = len(self.ranked) * self.analysis.findings.households
        return round(100 * (1 - self.answers / cells))

    @property
    def correlated(self) -> list[tuple[Row, float, float]]:
        """Return the strong correlations, each with its bar's left edge and width in percent."""
        strong = self._correlations(STRONG_CORRELATION)[:MOST_CORRELATIONS]
        low, high = (extreme([0, *(r for _row, r in strong)]) for extreme in (min, max))
        return [
            (row, 100 * (min(r, 0) - low) / (high - low), 100 * abs(r) / (high - low))
            for row, r in strong
        ]

    @property
    def percent_negative(self) -> int | None:
        signs = [r < 0 for _row, r in self._correlations(ANY_CORRELATION)]
        return round(100 * sum(signs) / len(signs)) if signs else None

    @property
    def rank_comparison(self) -> RankComparison:
        by_correlation = [row for row, _r in self._correlations(0)]
        return RankComparison(by_correlation[:COMPARED_RANKS], self.ranked[:COMPARED_RANKS])

    @property
    def has_gap_pattern(self) -> bool:
        return not self.public and bool(self.analysis.gap_pattern)

    @property
    def gap_pattern(self) -> str:
        picture = b64encode(self.analysis.gap_pattern).decode()
        return f"data:image/png;base64,{picture}" if self.has_gap_pattern else ""

    @property
    def answers_outline(self) -> str:
        """Return SVG points for a bar of answers per question, in a box that is 100 high."""
        most = max(self.most_answers, 1)
        tops = [100 - 100 * (row.answers or 0) // most for row in self.answered]
        corners = (f"{left},{top} {left + 1},{top}" for left, top in enumerate(tops))
        return f"0,100 {' '.join(corners)} {len(tops)},100"

    @cached_property
    def most_answers(self) -> int:
        return max(row.answers or 0 for row in self.rows)

    @property
    def charts(self) -> dict[str, Chart]:
        findings = self.analysis.findings
        return {
            "errors": charts.errors(findings.published),
            "participation": charts.participation(findings.participation),
            "asked": charts.questions_over_time([row.question for row in self.ranked]),
            "cutoffs": charts.cutoffs(findings.published.cutoffs),
        }

    @property
    def skills(self) -> list[tuple[str, Skill]]:
        return [(labels.learner(skill.learner), skill) for skill in self.analysis.findings.skills]

    @property
    def without_readings(self) -> int:
        """Count the participants that were left out for having too few readings."""
        findings = self.analysis.findings
        with_readings = findings.households + findings.unanswered + findings.implausible
        left_out = self.snapshot.implausible + self.snapshot.net_metered
        return self.snapshot.participants - left_out - with_readings

    def _correlations(self, least: float) -> list[tuple[Row, float]]:
        known = [(row, row.result.correlation or 0) for row in self.rows]
        return sorted((pair for pair in known if abs(pair[1]) > least), key=lambda p: -abs(p[1]))

    def _shown_count(self, answers: int) -> int | None:
        return None if self.public and not privacy_gate.is_crowd(answers) else answers
