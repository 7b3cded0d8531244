"""The demo's town, with one job of every kind but the purge waiting, each with work to do."""

from datetime import date, datetime, timedelta

from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from audits.models import Experiment, SavingsRun, SavingsSummary, UsageSummary
from benchmarks.surveys import queue_for_storing
from energyminder.demo import build as demo
from energyminder.demo.savings import list_the_challenged
from energyminder.exports.operations import request_export
from energyminder.models import Mailing
from households.models import Household, Subscription, User
from jobs.models import Job
from jobs.operations import enqueue, enqueue_for
from jobs.registry import kinds
from jobs.tasks import run_job
from meters.imports import operations as imports
from meters.models import Import
from meters.uploads.choices import Choices
from meters.uploads.operations import receive
from modeling import models
from modeling.patterns import fitting
from modeling.surveys import uploads as surveys
from questions.models import Answer, Conduct
from questions.queries import guessable_questions
from trials.design import operations as design
from trials.design import tasks as design_tasks
from trials.models import Arm, Trial
from weather.fetching.operations import choose_place

SUBSCRIBERS = 60
ANSWERS_ON_A_SIDE = 18


def build() -> None:
    now = timezone.now()
    demo.build(now=now)
    operator = User.objects.get(is_operator=True)
    _send_file("undone.csv", Import.Channel.FEED, operator, now)
    run_job(Job.objects.get(kind="store_upload").pk)
    imports.undo(Import.objects.get(name="undone.csv"), now=now)
    _subscribe()
    _outdate_results()
    for model in (models.Analysis, models.NetworkRun):
        model.objects.all().delete()
    Job.objects.filter(status="queued").update(status="cancelled")

    list_the_challenged(Trial.objects.earliest("pk"), operator)
    _start_trials(now)
    _send_file("feed.csv", Import.Channel.FEED, operator, now)
    _send_file("page.csv", Import.Channel.PAGE, operator, now)
    _send_surveys(now)
    _start_runs(now)
    request_export(by=operator, now=now)
    choose_place("Bern", 46.95, 7.45)
    waiting = set(Job.objects.filter(status="queued").values_list("kind", flat=True))
    for name in kinds().keys() - waiting - {"purge_study"}:
        enqueue(kinds()[name])


def _outdate_results() -> None:
    fitting.refit(progress=lambda share: None)
    models.Pattern.objects.update(usage_revision="")
    models.PatternRun.objects.update(guessable=[])
    models.Fit.objects.update(revision="")
    Experiment.objects.update(results_revision="")
    Trial.objects.update(results_revision="", results_at=None)
    UsageSummary.objects.filter(household__user=None).delete()
    for model in (Conduct, SavingsRun, SavingsSummary, models.Guess):
        model.objects.all().delete()


def _start_runs(now: datetime) -> None:
    """Queue what analysts and operators ask for, each as small as it can be."""
    today = now.date()
    question = guessable_questions().earliest("pk")
    for value in (0, 1):  # which spares the networks most of their training
        given = Answer.objects.filter(question=question, value=value).order_by("pk")
        Answer.objects.filter(pk__in=given[ANSWERS_ON_A_SIDE:]).delete()
    comparison = models.ModelComparison(keys=[question.key], epochs=1)
    last_month = (today.replace(day=1) - timedelta(1)).replace(day=1)
    for name, record in {
        "find_groups": models.Grouping(),
        "run_analysis": models.Analysis(start=today - timedelta(60), end=today, trees=20),
        "run_forecast_network": models.NetworkRun(),
        "compare_models": comparison,
        "prepare_mailing": Mailing(month=last_month, posted_on=today + timedelta(7)),
    }.items():
        enqueue_for(kinds()[name], record)
    models.ServingNetwork.objects.create(question=question, model="cnn", comparison=comparison)


def _send_file(name: str, channel: Import.Channel, by: User, now: datetime) -> None:
    days = [date(2025, 1, 1) + timedelta(n) for n in range(40)]
    rows = (f"{name} {m},{day},{day + timedelta(1)},5" for m in range(300) for day in days)
    file = SimpleUploadedFile(name, "\n".join(["meter,start,end,kwh", *rows]).encode())
    receive(file, Choices(), owner=None, channel=channel, by=by, now=now)


def _send_surveys(now: datetime) -> None:
    """One is to be read, and one to be stored."""
    homes = Household.objects.exclude(occupancies=None)
    meters = homes.values_list("occupancies__meter__identifier", flat=True)
    rows = (f"{meter},{'Yes' if place % 2 else 'No'}" for place, meter in enumerate(meters))
    content = "\n".join(["meter,Do you keep bees?", *rows]).encode()
    queue_for_storing(SimpleUploadedFile("stored.csv", content), now=now)
    surveys.receive(SimpleUploadedFile("read.csv", content), "", now=now)


def _subscribe() -> None:
    homes = Household.objects.filter(user=None).order_by("pk")[:SUBSCRIBERS]
    for home in {*homes, *Household.objects.exclude(alert=None)}:
        if home.user is None:
            home.user = User.objects.create_user(f"{home.pk}@simulated.invalid", is_moderator=True)
            home.save()
        EmailAddress.objects.update_or_create(
            {"verified": True, "primary": True}, user=home.user, email=home.user.email
        )
        for topic in Subscription.Topic:
            Subscription.objects.update_or_create({"is_on": True}, user=home.user, topic=topic)


def _start_trials(now: datetime) -> None:
    """One has letters to send, and one is to be drawn."""
    for name, start in [("Mailing", now - timedelta(2)), ("Next", now + timedelta(200))]:
        arm = Arm(name="Tips", kind=Arm.Kind.MESSAGE, channel=Arm.Channel.EMAIL, text="A tip.")
        trial = Trial(name=name, start=start.date(), weeks=4, audience=Trial.Audience.MAILABLE)
        design.save_draft(trial, [arm])
        Trial.objects.filter(pk=trial.pk).update(started_at=now)
    design_tasks.prepare(Trial.objects.get(name="Mailing"), now=now)
