"""Answers, their history, the log of questions shown, and signs of careless answering."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django_stubs_ext.db.models import TypedModelMeta

from common.formatting import active_language
from households.models import Household
from questions.models.moderation import Merge
from questions.models.question import Question


class State(models.TextChoices):
    ANSWERED = "answered", _("Answered")
    SKIPPED = "skipped", _("Skipped")
    NOT_APPLICABLE = "not_applicable", _("Doesn't apply")
    UNANSWERED = "unanswered", _("Not answered")  # after an undo, or of a showing


class Source(models.TextChoices):
    PORTAL = "portal"
    IMPORT = "import"


class Response(models.Model):
    """The fields that a current answer and an event in its history share.

    As a value, yes is 1 and no is 0, agreement runs from 1 to 5, and a choice is its option's
    position.
    """

    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    question = models.ForeignKey(Question, models.PROTECT)
    state = models.CharField(max_length=15, choices=State, default=State.ANSWERED)
    value = models.FloatField(null=True)
    source = models.CharField(max_length=10, choices=Source, default=Source.PORTAL)
    given_at = models.DateTimeField()
    # The language of the translation that was read, so that a wrong one's answers can be found.
    translation = models.CharField(max_length=10, blank=True, default="", db_default="")

    class Meta(TypedModelMeta):
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=Q(state=State.ANSWERED, value__isnull=False)
                | (~Q(state=State.ANSWERED) & Q(value=None)),
                name="%(class)s_has_value_when_answered",
            )
        ]

    def __str__(self) -> str:
        return f"Household {self.household_id} on question {self.question_id}"

    @property
    def language_to_show(self) -> str:
        """Return the reader's language if the question has it, or else the one that was read."""
        wanted = [active_language(), self.translation, self.question.language]
        return next(each for each in wanted if each in self.question.wordings)

    @property
    def question_to_show(self) -> Question:
        return self.question.only_in(self.language_to_show)


class Answer(Response):
    """A household's current response to a question: a value, a skip or "doesn't apply"."""

    question = models.ForeignKey(Question, models.PROTECT, db_index=False)

    class Meta(Response.Meta):
        # Counting a question's answers reads nothing but this.
        indexes = [
            models.Index(fields=["question", "state", "value", "household"], name="answers_counted")
        ]
        constraints = [
            *Response.Meta.constraints,
            models.UniqueConstraint(fields=["household", "question"], name="one_current_answer"),
        ]


class AnswerEvent(Response):
    """An entry in the append-only history of answers.

    People revise their answers after reading their audit, and analysts need both versions.
    """

    is_undo = models.BooleanField(default=False)
    # Set on a copy of an event that happened to a merged question. It goes with the merge.
    merge = models.ForeignKey(Merge, models.CASCADE, null=True, related_name="copies")

    class Meta(Response.Meta):
        indexes = [
            models.Index(fields=["household", "question"]),
            models.Index(fields=["source", "given_at"]),
        ]


class Showing(models.Model):
    """A record that a household was shown a question, and of its chance of being drawn."""

    class Basis(models.TextChoices):
        EVIDENCE = "evidence"
        EVEN = "even"
        PINNED = "pinned"
        CHOSEN = "chosen"  # the household followed a link to it

    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, db_index=False)
    basis = models.CharField(max_length=10, choices=Basis)
    probability = models.FloatField()
    shown_at = models.DateTimeField()
    state = models.CharField(max_length=15, choices=State, default=State.UNANSWERED)
    responded_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["household", "shown_at"]),
            models.Index(fields=["question", "household"]),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(probability__gt=0, probability__lte=1), name="showing_had_a_chance"
            )
        ]

    def __str__(self) -> str:
        return f"Question {self.question_id} to household {self.household_id}"


class Conduct(models.Model):
    """Signs of careless answering, for the analyst. They change no answer and no model."""

    household = models.OneToOneField(Household, models.CASCADE, primary_key=True)
    last_event = models.BigIntegerField()  # that the check saw
    answers = models.PositiveIntegerField()
    too_fast = models.PositiveIntegerField()  # answers; 0 unless they are suspiciously many
    same_button = models.PositiveIntegerField()  # taps in a row; 0 unless that is suspicious

    def __str__(self) -> str:
        return f"Conduct of household {self.household_id}"
