"""The quiz's items, in the paper's four kinds, from a household's own audit and day."""

from dataclasses import replace
from random import Random

from django.utils.translation import gettext as _

from audits.audit.in_kwh import Audit
from audits.day.insight import Insight
from common.formatting import active_language
from modeling.methods.patterns.salience import HALF_HOURS, Stretch
from trials.quiz.operations import Item, QuizTopic


def about_audit(audit: Audit, rng: Random) -> list[Item]:
    """Return the items about an audit, or none if it has no cards in the reader's language."""
    if not (cards := [card for card in audit.cards_by_size if card.is_in_readers_language]):
        return []
    largest, smallest = cards[0], cards[-1]
    words = {"question": largest.question.worded.text, "kwh": abs(largest.amount)}
    directions = [_("It raises it"), _("It lowers it"), _("It makes no difference")]
    text = _("What does your answer to “%(question)s” do to your estimate?")
    text %= {"question": smallest.question.worded.text}
    items = [Item(QuizTopic.IMPORTANCE, text, directions, int(smallest.amount < 0))]
    if abs(largest.amount) > abs(smallest.amount):
        text = _("Which of these answers moves your estimate further, whether up or down?")
        right, wrong = largest.question.worded.text, [smallest.question.worded.text]
        items.append(_choice(QuizTopic.IMPORTANCE, text, right, wrong, rng))
    statements = [
        (
            QuizTopic.MODEL,
            _("Each card's figure is a difference from the average home."),
            _("Each card's figure is a difference from your own use last year."),
        ),
        (
            QuizTopic.MODEL,
            _("The figures were learned from the answers and meters of many homes."),
            _("The figures were measured on each of your appliances."),
        ),
        (
            QuizTopic.LOCAL,
            _("With another answer to “%(question)s”, your estimate could be different."),
            _("With another answer to “%(question)s”, your estimate would surely be the same."),
        ),
        (
            QuizTopic.LOCAL,
            _("Another home may see another figure for “%(question)s”."),
            _("Every home sees the same figure for “%(question)s”."),
        ),
        (
            QuizTopic.INTERPRETATION,
            _(
                "The %(kwh)s kWh for “%(question)s” go with your answer, "
                "but may have another cause."
            ),
            _("The %(kwh)s kWh for “%(question)s” are sure to be caused by that one thing."),
        ),
    ]
    items += [_statement(topic, yes % words, no % words, rng) for topic, yes, no in statements]
    unused = [
        question
        for question, _answer in audit.unused_cards
        if active_language() in question.wordings
    ]
    if unused:
        text = _("Which of these answers plays no part in your estimate?")
        used = [card.question.worded.text for card in cards[:2]]
        items.append(_choice(QuizTopic.INTERPRETATION, text, unused[0].worded.text, used, rng))
    return items


def about_day(insight: Insight, rng: Random) -> list[Item]:
    """Return the items about one guess on the “Your day” page."""
    first, marked = insight.stretches[0], set(insight.half_hours)
    moved = (
        replace(first, start=first.start + by, end=first.end + by)
        for by in range(12, HALF_HOURS, 12)
    )
    elsewhere = [_span(each) for each in moved if marked.isdisjoint(each.half_hours)][:2]
    high, low = _("It is high"), _("It is low")
    return [
        _choice(
            QuizTopic.IMPORTANCE,
            _("On “Your day”, which hours were telling for our first guess?"),
            _span(first),
            elsewhere,
            rng,
        ),
        _choice(
            QuizTopic.IMPORTANCE,
            _("What is telling about your use in the first of the highlighted hours?"),
            high if first.is_high else low,
            [low if first.is_high else high],
            rng,
        ),
        _statement(
            QuizTopic.MODEL,
            _("A guess about your day comes from the shape of your readings."),
            _("A guess about your day only repeats what you answered."),
            rng,
        ),
        _statement(
            QuizTopic.LOCAL,
            _("Another home with the same guess may be shown other hours."),
            _("Every home with the same guess is shown the same hours."),
            rng,
        ),
        _statement(QuizTopic.INTERPRETATION, *_about_the_appliance(insight), rng),
    ]


def _about_the_appliance(insight: Insight) -> tuple[str, str]:
    """Return a true statement and a false one. The page gives kWh only for hours that it prices."""
    if insight.priced:
        return (
            _("The kWh for the telling hours cover everything that ran then."),
            _("The kWh for the telling hours are what one appliance used."),
        )
    return (
        _("The telling hours are a clue, and need not be when an appliance runs."),
        _("The telling hours show when an appliance runs."),
    )


def _statement(topic: QuizTopic, true: str, false: str, rng: Random) -> Item:
    """Ask about the true or the false statement at random, so that no answer is always right."""
    right = rng.randrange(2)
    return Item(topic, [true, false][right], [_("True"), _("False")], right)


def _choice(topic: QuizTopic, text: str, right: str, wrong: list[str], rng: Random) -> Item:
    options = rng.sample([right, *wrong], 1 + len(wrong))
    return Item(topic, text, options, options.index(right))


def _span(stretch: Stretch) -> str:
    return _("%(start)s to %(end)s") % {"start": stretch.from_clock, "end": stretch.to_clock}
