"""Every table that points to a household or an account, with its rules for export and erasure.

A test fails on any such table that is missing here.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.db.models import Model, QuerySet

from audits.experiments.responses import answered_statements
from audits.models import (
    Alert,
    ChoiceTask,
    DatedChange,
    EmailedReport,
    Experiment,
    Heard,
    MemoryTask,
    Milestones,
    Respondent,
    SavingsSummary,
    TipMark,
    UsageSummary,
)
from energyminder.models import Export
from households.models import ApiToken, Household, Subscription, User, Withdrawal
from households.queries import current_study
from meters import models as meter_models
from modeling.models import (
    Analysis,
    Grouping,
    Guess,
    Membership,
    ModelComparison,
    SavingsList,
    ShownGuess,
)
from questions import models as question_models
from questions import values
from questions.asking import operations as asking
from tariffs import models as tariff_models
from tariffs.wording import in_one_line
from trials import models as trial_models

Rows = QuerySet[Any]


@dataclass(frozen=True)
class PersonalTable:
    """A table with personal rows, and how they are downloaded and erased."""

    model: type[Model]
    path: str  # from one of its rows to the household or the account
    file: str  # in a download, with every field that `omit` does not name
    erase: Callable[[Rows], object] = QuerySet.delete
    omit: Sequence[str] = ()
    extra: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)  # more columns

    def rows_of(self, owner: Household | User) -> Rows:
        """Return the owner's rows.

        It uses no join, which PostgreSQL can plan very badly for a table that has just grown.
        """
        rows = self.model._default_manager.order_by("pk")
        link, _, onward = self.path.partition("__")
        if not onward:
            return rows.filter(**{link: owner.pk})
        between = getattr(self.model, link).get_queryset().filter(**{onward: owner.pk})
        return rows.filter(**{f"{link}__in": list(between)})


def _work_done(model: type[Model], by: str, file: str, *shown: str) -> PersonalTable:
    """Describe a table of staff's work, whose rows are the study's and stay without a name.

    A download says only what was done when.
    """
    omit = [each.name for each in model._meta.fields if each.name not in shown]
    return PersonalTable(model, by, file, lambda rows: rows.update(**{by: None}), omit)


def _delete_uploads(rows: QuerySet[meter_models.Upload]) -> None:
    for upload in rows:
        upload.path.unlink(missing_ok=True)
    rows.delete()


IN_WORDS = {"answer": values.said}
AGREED_TO = {"agreed_to": lambda row: row.agreed_wording and row.agreed_wording.text}
AS_FIRST_POSED = {
    "first_wording": lambda question: asking.original_wording(question).get("text", question.text),
    "before_edits": lambda question: asking.original_wording(question) or "",
}
PRICES = {"prices": lambda row: in_one_line(row.terms, current_study().currency)}
READINGS = "usage"  # written by `meters.usage.queries`, together with the utility's

# In the order of erasure: a row goes before the one that leads to its owner.
OF_A_HOUSEHOLD = [
    PersonalTable(question_models.Answer, "household", "answers", extra=IN_WORDS),
    PersonalTable(question_models.AnswerEvent, "household", "answer_history", extra=IN_WORDS),
    PersonalTable(question_models.Showing, "household", "questions_shown"),
    PersonalTable(question_models.Conduct, "household", "signs_of_haste"),
    PersonalTable(question_models.Report, "household", "questions_reported"),
    PersonalTable(
        question_models.Question,
        "author",
        "questions_asked",
        asking.detach_from_author,
        extra=AS_FIRST_POSED,
    ),
    PersonalTable(meter_models.MeterDay, "meter__owner", READINGS),
    PersonalTable(meter_models.CircuitDay, "meter__owner", READINGS),
    PersonalTable(meter_models.Bill, "meter__owner", READINGS),
    PersonalTable(meter_models.Health, "meter__owner", "own_meter_health"),
    PersonalTable(
        meter_models.Upload,
        "owner",
        "uploads",
        _delete_uploads,
        omit=["key", "by", "problem"],
        extra={"problem": attrgetter("problem_text")},
    ),
    PersonalTable(
        meter_models.Import,
        "owner",
        "imports",
        omit=["by"],
        extra={"skipped": attrgetter("skipped")},
    ),
    PersonalTable(meter_models.Meter, "owner", "own_meter"),
    PersonalTable(meter_models.SavedMapping, "owner", "table_descriptions"),
    PersonalTable(meter_models.TypedEntry, "household", "typed_readings"),
    PersonalTable(meter_models.Occupancy, "household", "linked_meters"),
    PersonalTable(meter_models.CancelledLink, "household", "removed_links"),
    PersonalTable(meter_models.WrongCode, "household", "wrong_codes"),
    PersonalTable(tariff_models.Choice, "household", "tariffs_picked"),
    PersonalTable(
        tariff_models.PriceList, "tariff__owner", "own_prices", omit=["tariff"], extra=PRICES
    ),
    PersonalTable(tariff_models.Tariff, "owner", "own_tariff"),
    PersonalTable(Guess, "household", "guesses", extra={"about": attrgetter("pattern.question")}),
    PersonalTable(ShownGuess, "household", "guesses_shown"),
    PersonalTable(DatedChange, "household", "changes"),
    PersonalTable(SavingsSummary, "household", "savings", omit=["basis"]),
    PersonalTable(TipMark, "household", "tips_marked"),
    PersonalTable(UsageSummary, "household", "usage_summary", omit=["occupancies", "digest"]),
    PersonalTable(Alert, "household", "alerts"),
    PersonalTable(EmailedReport, "household", "report_emailed"),
    PersonalTable(Heard, "household", "news_seen"),
    PersonalTable(Milestones, "household", "milestones"),
    PersonalTable(Membership, "household", "behaviour_groups"),
    PersonalTable(trial_models.Quiz, "assignment__household", "quizzes"),
    PersonalTable(trial_models.Assignment, "household", "trials"),
    PersonalTable(trial_models.Departure, "household", "trials_left"),
    PersonalTable(
        trial_models.Delivery, "household", "messages", extra={"text": attrgetter("text")}
    ),
    # A download halfway through must not give away the answers.
    PersonalTable(
        MemoryTask,
        "respondent__household",
        "experiment_memory_tasks",
        omit=["example", "statements"],
        extra={
            "example": lambda task: task.answered_at and task.example,
            "statements": answered_statements,
        },
    ),
    PersonalTable(ChoiceTask, "respondent__household", "experiment_choices"),
    PersonalTable(Respondent, "household", "experiments"),
    PersonalTable(Withdrawal, "household", "withdrawals", extra=AGREED_TO),
    PersonalTable(Household, "pk", "household", omit=["pseudonym_salt"], extra=AGREED_TO),
]
OF_AN_ACCOUNT = [
    PersonalTable(Subscription, "user", "email_choices"),
    PersonalTable(ApiToken, "user", "api_tokens", omit=["digest"]),
    PersonalTable(Authenticator, "user", "second_factors", omit=["data"]),
    PersonalTable(SocialToken, "account__user", "utility_tokens", omit=["token", "token_secret"]),
    PersonalTable(SocialAccount, "user", "utility_sign_in"),
    PersonalTable(EmailConfirmation, "email_address__user", "email_confirmations", omit=["key"]),
    PersonalTable(EmailAddress, "user", "email_addresses"),
    _work_done(question_models.Decision, "moderator", "decisions_made", "action", "decided_at"),
    _work_done(meter_models.Upload, "by", "files_sent", "name", "created_at"),
    _work_done(meter_models.Import, "by", "files_imported", "name", "started_at"),
    _work_done(Analysis, "started_by", "analyses_started", "created_at"),
    _work_done(Grouping, "started_by", "groupings_started", "created_at"),
    _work_done(ModelComparison, "started_by", "model_comparisons_started", "created_at"),
    _work_done(SavingsList, "started_by", "savings_lists_started", "name", "created_at"),
    _work_done(trial_models.Trial, "created_by", "trials_designed", "name"),
    _work_done(trial_models.Rollout, "created_by", "rollouts_started", "start"),
    _work_done(Experiment, "started_by", "experiments_started", "started_at"),
    _work_done(Export, "requested_by", "exports_requested", "created_at"),
    PersonalTable(User, "pk", "account", omit=["password"]),
]
