"""A search's results, in words and charts."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from common.charts import Chart, Series
from modeling.methods.groups.results import (
    UNGROUPED,
    Adjustment,
    BehaviourGroup,
    Groups,
    Map,
    Mark,
    Verdict,
    letter,
)
from questions import values
from questions.models import Kind, Question


@dataclass(frozen=True)
class GroupDescription:
    """One trait that sets a group apart, in words."""

    question: Question
    answer: str
    mark: Mark


def headline(found: Groups) -> str:
    if found.groups:
        return _("The homes fall into %(count)s groups") % {"count": len(found.groups)}
    if found.verdict == Verdict.TOO_FEW:
        return _("Too few answers to look for groups")
    return _("There are no real groups")


def reason(found: Groups) -> str:
    """Say why the search came to its verdict."""
    return {
        Verdict.FOUND: _(
            "They are more distinct than chance would make them, and searches on random samples of"
            " the homes find them again."
        ),
        Verdict.TOO_FEW: _(
            "It takes three questions that 15 homes or more have answered, and 30 homes that have "
            "each answered 15 in 100 of such questions."
        ),
        Verdict.UNRELATED: _(
            "How a home answers one question says nothing about how it answers the others."
        ),
        Verdict.GRADUAL: _(
            "Homes differ, but by degrees. No division into groups of 15 or more is clearly "
            "better than one of homes without any real groups."
        ),
        Verdict.UNSTABLE: _("Searches on random samples of the homes find other groups each time."),
    }[found.verdict]


def season(found: Groups) -> str:
    """Say how usage was adjusted for season, or what was missing."""
    return {
        Adjustment.BOTH: _(
            "Adjusted usage and usage per person are for 30 days of a year with normal "
            "weather, from each home's response to the weather and the study's past year."
        ),
        Adjustment.PAST_YEAR: _(
            "Adjusted usage and usage per person are for 30 average days of the study's "
            "past year. Allowing for a cold or mild year takes that year's weather."
        ),
        Adjustment.WEATHER: _(
            "Adjusted usage and usage per person allow only for heating and cooling that clearly "
            "follow the weather, so much of the season may be left in them. Removing it takes "
            "15 homes with ten months of readings."
        ),
        Adjustment.NONE: _(
            "Usage is not adjusted for season. That takes 15 homes with ten months of readings, "
            "or a year of weather and readings from the months of heating or cooling."
        ),
        None: _("Usage is not adjusted for season in this search."),
    }[found.season]


def with_traits(found: Groups) -> list[tuple[BehaviourGroup, list[GroupDescription]]]:
    """Return each group with the traits that set it apart."""
    keys = {mark.trait.question for group in found.groups for mark in group.marks}
    questions = Question.objects.in_bulk(keys, field_name="key")
    return [
        (group, [_describe(questions[mark.trait.question], mark) for mark in group.marks])
        for group in found.groups
    ]


def choice_of_k(found: Groups) -> tuple[Chart, Chart]:
    """Return the charts of the silhouettes and of the elbow."""
    labels, heading = [str(each.k) for each in found.candidates], _("Number of groups")
    silhouettes = [round(each.silhouette, 3) for each in found.candidates]
    distinct = Series(_("How distinct"), "bars", silhouettes)
    needed = Series(
        _("Needed"), "efficient", [round(found.silhouette_needed or 0, 3)] * len(labels)
    )
    percents = [round(100 * each.unexplained, 1) for each in found.candidates]
    left = Series(_("Differences left, %"), "line", percents)
    return (
        Chart("typical", heading, labels, [distinct, needed], distinct.label, names_axis=True),
        Chart("typical", heading, labels, [left], left.label, names_axis=True),
    )


def maps(drawn: Map) -> list[Chart]:
    """Return the scatter plots of the homes, by PCA and by t-SNE."""
    groups = sorted(set(drawn.groups))
    return [
        Chart("map", name, [], [_series_of(group, drawn, points) for group in groups])
        for name, points in [
            (_("The homes, by their answers"), drawn.pca),
            (_("The same homes, with their neighbours"), drawn.tsne),
        ]
    ]


def _series_of(group: int, drawn: Map, points: list[tuple[float, float]]) -> Series:
    theirs = [point for point, its in zip(points, drawn.groups, strict=True) if its == group]
    return Series(_("Homes") if group == UNGROUPED else letter(group), "map", theirs)


def _describe(question: Question, mark: Mark) -> GroupDescription:
    answer = values.write(question, mark.trait.answer)
    if question.kind == Kind.NUMBER:
        answer = _("%(answer)s or more") % {"answer": answer}
    elif question.kind == Kind.AGREE:
        answer = {
            2: _("Don't strongly disagree"),
            3: _("Agree or neutral"),
            4: _("Agree"),
            5: _("Strongly agree"),
        }[int(mark.trait.answer)]
    return GroupDescription(question, answer, mark)
