from collections.abc import Iterator, Sequence

from django.db.models import CharField, Count, Max, Q, QuerySet, Value
from django.db.models.functions import MD5, Concat

from households.models import Household
from questions.models import Answer, AnswerEvent, Decision, Question, State, Status


def open_questions() -> QuerySet[Question]:
    return Question.objects.filter(status=Status.APPROVED)


def ever_opened() -> QuerySet[Question]:
    return Question.objects.filter(status__in=[Status.APPROVED, Status.RETIRED])


def modelled_questions() -> QuerySet[Question]:
    return open_questions().filter(restates_usage=False)


def unseen_questions(household: Household) -> QuerySet[Question]:
    return open_questions().exclude(pk__in=answers_of(household).values("question"))


def next_question(household: Household) -> Question | None:
    """Each household has its own shuffle: even across homes, and steady across reloads."""
    place = MD5(Concat("key", Value(f":{household.pk}"), output_field=CharField()))
    return unseen_questions(household).order_by(place).first()


def first_open(question_ids: Sequence[int]) -> Question | None:
    found = open_questions().in_bulk(question_ids)
    return next((found[pk] for pk in question_ids if pk in found), None)


def priorities() -> dict[str, float]:
    """Weights proportional to each open question's chance of being asked."""
    return dict.fromkeys(open_questions().order_by("pk").values_list("key", flat=True), 1.0)


def answers_of(household: Household) -> QuerySet[Answer]:
    return Answer.objects.filter(household=household)


def values_of(household: Household) -> dict[str, float]:
    """This household's answers as a model sees them."""
    given = answers_of(household).filter(question__in=modelled_questions())
    pairs = given.values_list("question__key", "value")
    return {key: value for key, value in pairs if value is not None}


def all_values() -> Iterator[tuple[int, int, float | None]]:
    """Household, question and value of every answer. The caller picks its rows and columns."""
    given = Answer.objects.filter(state=State.ANSWERED)
    return given.values_list("household", "question", "value").iterator(chunk_size=20_000)


def is_answered(question: Question) -> bool:
    """The history counts too: analysts read first answers, even those since taken back."""
    return AnswerEvent.objects.filter(question=question, state=State.ANSWERED).exists()


def with_status(status: str, search: str = "") -> QuerySet[Question]:
    """The queue is oldest first; everything else, newest first."""
    matching = Question.objects.filter(status=status, text__icontains=search)
    answered = Count("answer", filter=Q(answer__state=State.ANSWERED))
    return matching.annotate(answered=answered).order_by(
        "pk" if status == Status.PENDING else "-pk"
    )


def counts_by_status() -> dict[str, int]:
    return dict(Question.objects.values_list("status").annotate(Count("pk")))


def decisions() -> QuerySet[Decision]:
    return Decision.objects.select_related("question", "moderator").order_by("-pk")


def keys_edited_by_moderators() -> set[str]:
    edits = Decision.objects.filter(action=Decision.Action.EDITED, moderator__isnull=False)
    return set(edits.values_list("question__key", flat=True))


def untouched_by_moderators() -> QuerySet[Question]:
    decided = Decision.objects.filter(moderator__isnull=False)
    return open_questions().exclude(pk__in=decided.values("question"))


def revision() -> str:
    """Changes whenever a question or an answer does."""
    questions = ever_opened().aggregate(Count("key"), Max("changed_at"))
    return str(questions | AnswerEvent.objects.aggregate(Count("pk"), Max("pk")))
