from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext.db.models import TypedModelMeta

from households.models import Household, User
from questions import categories

MAX_OPTIONS = 100
MAX_OPTION_LENGTH = 200


class Kind(models.TextChoices):
    YES_NO = "yes_no", _("Yes or no")
    NUMBER = "number", _("A number")
    AGREE = "agree", _("Agree or disagree")
    CHOICE = "choice", _("One from a list")


class Origin(models.TextChoices):
    EXPERT = "expert", _("The experts")
    CROWD = "crowd", _("A household")


class Status(models.TextChoices):
    PENDING = "pending", _("Waiting for review")
    APPROVED = "approved", _("Being asked")
    REJECTED = "rejected", _("Not accepted")
    RETIRED = "retired", _("No longer asked")


class Rule(models.TextChoices):
    """The house rules, as the reasons that an author is given."""

    MISLEADING = "misleading", _("It is misleading, or steers people to an answer.")
    IDENTIFYING = "identifying", _("It could identify a person or a home.")
    INTRUSIVE = "intrusive", _("It is more personal than a study of electricity needs.")
    UNCLEAR = "unclear", _("People could understand it in different ways.")
    DUPLICATE = "duplicate", _("The study already asks this.")
    OTHER = "other", _("Another reason")


class Question(models.Model):
    key = models.CharField(max_length=100, unique=True)
    text = models.CharField(_("question"), max_length=500)
    kind = models.CharField(_("kind of answer"), max_length=10, choices=Kind)
    unit = models.CharField(_("unit"), max_length=40, blank=True)
    minimum = models.FloatField(_("lowest answer"), null=True, blank=True)
    maximum = models.FloatField(_("highest answer"), null=True, blank=True)
    options = models.JSONField(_("options"), default=list, blank=True)
    # Moves when the meaning does, so that an answer to the earlier meaning can be turned away.
    version = models.PositiveIntegerField(default=1)

    category = models.CharField(_("category"), max_length=60, default=categories.OTHER)
    why = models.CharField(_("why it may matter"), max_length=240, blank=True)
    restates_usage = models.BooleanField(_("merely restates usage"), default=False)

    origin = models.CharField(max_length=10, choices=Origin, default=Origin.CROWD)
    author = models.ForeignKey(Household, models.SET_NULL, null=True, related_name="questions")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    rejected_for = models.CharField(_("reason"), max_length=20, choices=Rule, blank=True)
    rejection_note = models.CharField(_("note"), max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(minimum__lte=F("maximum")), name="range_is_ordered"),
            models.CheckConstraint(
                condition=~Q(status=Status.REJECTED, rejected_for=""), name="rejection_has_reason"
            ),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def topic(self) -> categories.Category:
        return categories.describe(self.category)


class State(models.TextChoices):
    ANSWERED = "answered", _("Answered")
    SKIPPED = "skipped", _("Skipped")
    NOT_APPLICABLE = "not_applicable", _("Doesn't apply")
    UNANSWERED = "unanswered", _("Not answered")  # in the history only, after an undo


class Source(models.TextChoices):
    PORTAL = "portal"
    IMPORT = "import"


class Response(models.Model):
    """Yes is 1 and no is 0, agreement runs from 1 to 5, and a choice is its option's position."""

    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    question = models.ForeignKey(Question, models.PROTECT)
    state = models.CharField(max_length=15, choices=State, default=State.ANSWERED)
    value = models.FloatField(null=True)
    source = models.CharField(max_length=10, choices=Source, default=Source.PORTAL)
    given_at = models.DateTimeField()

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


class Answer(Response):
    """A household's current word on a question."""

    class Meta(Response.Meta):
        constraints = [
            *Response.Meta.constraints,
            models.UniqueConstraint(fields=["household", "question"], name="one_current_answer"),
        ]


class AnswerEvent(Response):
    """The append-only history. People revise after reading their audit; analysts need both."""

    is_undo = models.BooleanField(default=False)

    class Meta(Response.Meta):
        indexes = [models.Index(fields=["household", "question"])]


class Decision(models.Model):
    """The moderation log."""

    class Action(models.TextChoices):
        ADDED = "added", _("Added")
        APPROVED = "approved", _("Approved")
        EDITED = "edited", _("Edited")
        REJECTED = "rejected", _("Rejected")
        RETIRED = "retired", _("Retired")
        REOPENED = "reopened", _("Reopened")

    question = models.ForeignKey(Question, models.CASCADE, related_name="decisions")
    moderator = models.ForeignKey(User, models.SET_NULL, null=True)  # None for an import
    action = models.CharField(max_length=10, choices=Action)
    changes = models.JSONField(default=dict)  # field: [before, after]
    decided_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Question {self.question_id} {self.action}"
