"""What a household has not seen yet, for its pages and for the email that it may ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, Greatest

from audits.findings import queries as finding_queries
from audits.models import Heard
from households.mail import sending, subscriptions
from households.models import Household, Subscription
from households.queries import current_study, participants
from modeling.fits.queries import answers_with_cards
from questions.models import Question
from questions.queries import asked_in, last_visit, opened_after, opened_since_last_visit, posed_by
from questions.routing import operations as routing

MAX_OWN_QUESTIONS = 3
BETWEEN_LETTERS = timedelta(days=7)


@dataclass(frozen=True)
class News:
    audit_is_ready: bool
    questions: list[int]  # those most worth asking first
    findings: int
    own_questions: list[Question]

    def __bool__(self) -> bool:
        return any([self.audit_is_ready, self.questions, self.findings, self.own_questions])

    @property
    def first_round(self) -> str:
        """Return the ids of one round of the new questions, as a query string takes them."""
        return ",".join(map(str, self.questions[: routing.ROUND]))


def news_for(household: Household) -> News:
    heard = Heard.objects.filter(household=household).first() or Heard()
    new = opened_since_last_visit(household).order_by("-is_pinned", "-priority", "pk")
    return News(
        audit_is_ready=not heard.saw_audit
        and answers_with_cards().filter(household=household).exists(),
        questions=list(new.values_list("pk", flat=True)),
        findings=finding_queries.count_besides(heard.findings),
        own_questions=_own_questions(household),
    )


def _own_questions(household: Household) -> list[Question]:
    if not household.questions.filter(has_news_for_author=True).exists():
        return []
    return list(posed_by(household).filter(has_news_for_author=True)[:MAX_OWN_QUESTIONS])


def with_an_audit() -> QuerySet[Household]:
    """Return the households that have answered something that the audit names."""
    return participants().filter(Exists(answers_with_cards().filter(household=OuterRef("pk"))))


def note_audit_seen(household: Household) -> None:
    if not Heard.objects.filter(household=household, saw_audit=True).exists():
        Heard.objects.update_or_create(household=household, defaults={"saw_audit": True})


def note_findings_seen(household: Household, keys: Iterable[str]) -> set[str]:
    """Record these findings as seen. Return those that are new, or none on a first look."""
    heard, _ = Heard.objects.get_or_create(household=household)
    if new := set(keys) - set(heard.findings):
        Heard.objects.filter(household=household).update(findings=[*heard.findings, *sorted(new)])
    return new if heard.findings else set()


def due(*, now: datetime) -> QuerySet[Subscription]:
    """Return the subscriptions that are due a letter.

    One goes for the audit, and at most one a week for questions newer than the last letter.
    """
    told = Heard.objects.filter(Q(saw_audit=True) | Q(was_mailed_audit=True))
    awaiting_audit = with_an_audit().exclude(pk__in=told.values("household"))
    visited = last_visit(OuterRef("user__household"), "user__household__consented_at")
    subscribers = (
        subscriptions.subscribed(Subscription.Topic.NEWS)
        .filter(user__household__in=participants())
        .alias(since=Greatest(visited, Coalesce("sent_at", visited)))
    )
    has_rested = Q(sent_at=None) | Q(sent_at__lt=now - BETWEEN_LETTERS)
    return subscribers.filter(
        Q(user__household__in=awaiting_audit) | (has_rested & _has_new_questions())
    )


def _has_new_questions() -> Q:
    """Return a filter for the subscribers with a question in their language that is new to them."""

    def any_in(language: str) -> Exists:
        new = asked_in(language).filter(opened_after(OuterRef("since"), language))
        return Exists(new.exclude(answer__household=OuterRef("user__household")))

    main, *others = current_study().languages
    found = Q(~Q(user__language__in=others), any_in(main))
    for language in others:
        found |= Q(any_in(language), user__language=language)
    return found


def send_due(*, now: datetime) -> None:
    sending.send(_letters(now), now=now)


class AuditLetter(sending.Letter):
    """A letter that announces the audit, which a household is told once."""

    def claim(self, now: datetime) -> bool:
        return super().claim(now) and bool(self._heard.update(was_mailed_audit=True))

    def release(self) -> None:
        super().release()
        self._heard.update(was_mailed_audit=False)

    @property
    def _heard(self) -> QuerySet[Heard]:
        return Heard.objects.filter(household=self.subscription.user.household)


def _letters(now: datetime) -> Iterator[sending.Letter]:
    """Yield the letters that are due. None holds a reading, answer or question.

    Email is not private.
    """
    audited = with_an_audit()
    for subscription in sending.random_batch(due(now=now)):
        household = subscription.user.household
        heard, _ = Heard.objects.get_or_create(household=household)
        knows = heard.saw_audit or heard.was_mailed_audit
        announces_audit = not knows and audited.filter(pk=household.pk).exists()
        questions = opened_since_last_visit(household).count()
        if announces_audit or questions:  # or it came by in the meantime
            kind = AuditLetter if announces_audit else sending.Letter
            context = {"announces_audit": announces_audit, "questions": questions}
            yield kind(subscription, "audits/news/email/news", context)
