"""A small, simulated study with a row in every table that can hold something about a person."""

import zlib
from datetime import date
from decimal import Decimal
from random import Random
from types import SimpleNamespace

import cattrs
import pandas as pd
from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.models import SocialAccount
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from audits.experiments import operations as experiments
from audits.models import EmailedReport, Experiment, Milestones, Tip
from audits.news import operations as news
from audits.savings import preparing as savings
from energyminder.exports.operations import request_export
from energyminder.models import Export, Mailing
from households.accounts import tokens
from households.queries import current_consent_text, current_study
from households.study import forms as study_forms
from households.study import operations as study
from jobs.models import Job
from jobs.operations import cancel, enqueue, enqueue_for
from jobs.tasks import run_job
from meters.health import tasks as health_tasks
from meters.imports.operations import store_readings
from meters.models import CircuitDay, SavedMapping
from meters.uploads.choices import Choices
from meters.uploads.operations import receive
from modeling.fits.tasks import refit_audit
from modeling.methods.patterns.results import Compared, Model, ModelScores
from modeling.models import Analysis, Grouping, ModelComparison, Pattern, SavingsList, ShownGuess
from modeling.networks.tasks import compare_models
from modeling.savings import operations as savings_lists
from modeling.savings.changes_file import read_pasted
from modeling.surveys import uploads as survey_uploads
from questions.answering import careless
from questions.answering import operations as answering
from questions.asking import operations as asking
from questions.models import Decision, Kind, Question, Rule, Status
from questions.moderation import operations as moderation
from questions.routing import operations as routing
from tariffs.choosing.operations import save_own_prices
from tariffs.models import PriceList
from tariffs.pricing.terms import Rate, Terms
from tests.support import planted, planted_days, planted_groups
from tests.support.factories import (
    NOW,
    AlertFactory,
    HouseholdFactory,
    QuestionFactory,
    house,
    readings_of,
    set_price,
)
from trials.models import Assignment, Quiz, Rollout, Trial
from weather import operations as weather
from weather.models import Place


def build():
    """Returns the household that has it all, and the keys of things that pages are about."""
    study.open_study(now=NOW)
    planted.load()
    owner = HouseholdFactory(user__email="owner@example.org", consent_text=current_consent_text())
    weather.store(pd.DataFrame({"temp_c": [3.5]}, [date(2020, 1, 1)]), name="weather.csv", now=NOW)
    Place.objects.create(
        pk=1, name="Bern", latitude=46.95, longitude=7.45, time_zone="UTC", is_fetching=False
    )
    study_forms.replace_logo(b"a picture")
    objects = {"user": owner.user.pk, "logo": current_study().logo_id, "accent": "003399"}
    parts = [_readings, _answers, _advice, _account, _survey, _savings, _tariffs, _results]
    for part in [*parts, _networks, _mailing, _alert, _experiment]:
        objects |= part(owner)
    return SimpleNamespace(owner=owner, objects=objects)


def credit(user):
    """As if this account had also done all of the staff's work."""
    done = {Decision: "moderator", Analysis: "started_by", Grouping: "started_by"}
    done |= {Export: "requested_by", Trial: "created_by", Rollout: "created_by"}
    done |= {SavingsList: "started_by", ModelComparison: "started_by", Experiment: "started_by"}
    for model, by in done.items():
        model.objects.update(**{by: user})


def _networks(owner):
    pattern = Pattern.objects.earliest("pk")
    enqueue_for(compare_models, comparison := ModelComparison(keys=[pattern.question.key]))
    cancel(comparison.job, now=NOW)
    scores = ModelScores(pattern.skill, (0.7, 0.9), (0, 0), [])
    results = cattrs.unstructure(Compared(80, dict.fromkeys(Model, scores)))
    comparison.questions.create(question=pattern.question, last_day=NOW.date(), results=results)
    return {"comparison": comparison.pk}


def _readings(owner):
    planted_days.store_curves({"SECRET-METER": [1337 / 30 / 24] * 24}, days=28)
    occupancy = house(owner, "SECRET-METER")
    occupancy.meter.cancelled_links.create(household=owner)
    owner.wrongcode_set.create(address="127.0.0.9", tried_at=timezone.now())
    objects = {"meter": occupancy.meter_id, "occupancy": occupancy.pk}
    objects["entry"] = owner.typed_entries.create(day=date(2020, 1, 1), kwh=54321).pk
    rows = ["meter,start,end,kwh", "SECRET-METER,2020-01-01,2020-01-02,5"]
    rows.append("SECRET-METER,2020-02-01,2020-03-01,150")
    for scope, whose, channel in [("own", owner, "page"), ("utility", None, "feed")]:
        file = SimpleUploadedFile(f"{scope}-secret.csv", "\n".join(rows).encode())
        upload = receive(file, Choices(), owner=whose, channel=channel, by=owner.user, now=NOW)
        run_job(upload.job_id)
        fields = {"date": "a", "used": ["b"]}
        objects |= {
            f"{scope} upload": upload.pk,
            f"{scope} import": store_readings([readings_of(*rows)], owner=whose).imports[0].pk,
            f"{scope} mapping": SavedMapping.objects.create(
                owner=whose, name=scope, fields=fields
            ).pk,
        }
    own = {"meter": owner.own_meters.get(), "source_id": objects["own import"]}
    CircuitDay.objects.create(**own, day=date(2020, 1, 1), intervals=zlib.compress(b""))
    health_tasks.check()
    return objects


def _answers(owner):
    question = Question.objects.get(key="people", kind=Kind.NUMBER)
    pending = QuestionFactory(text="An unapproved question", author=owner, status=Status.PENDING)
    approved = QuestionFactory(key="kept", author=owner, status=Status.PENDING)
    moderation.approve(approved, by=None, now=NOW)
    routing.note_chosen(owner, question, now=NOW)
    asking.report(owner, approved, Rule.UNCLEAR, "", now=NOW)
    event = answering.answer(owner, question, "17.125", now=NOW)
    careless.check_next_batch()
    return {"question": question.pk, "pending": pending.pk, "event": event.pk}


def _advice(owner):
    guessed = QuestionFactory(may_be_guessed=True, homes_if_yes="keep a secret")
    planted_days.guess(owner, guessed)
    ShownGuess.objects.create(household=owner, question=guessed, first_shown_at=NOW)
    tip = Tip.objects.create(title="A tip", question=guessed, answers=[1])
    owner.tipmark_set.create(tip=tip, state="done", marked_at=NOW)
    news.note_audit_seen(owner)
    Milestones.objects.create(household=owner, saw_audit=True)
    grouping = planted_groups.grouping_of([owner])
    trial = planted_groups.started(name="A secret hypothesis")
    arm = trial.arms.last()
    assignment, _ = Assignment.objects.get_or_create(
        {"arm": arm, "group": 0}, trial=trial, household=owner
    )
    Quiz.objects.create(assignment=assignment, items=[], opened_at=NOW)
    Rollout.objects.create(arm=arm, start=date(2020, 1, 6))
    owner.departure_set.create(trial=trial, left_at=NOW)
    delivery = owner.delivery_set.create(arm=arm, week=0, delivered_at=NOW)
    rows = {"guessed": guessed, "tip": tip, "grouping": grouping, "trial": trial}
    return {name: row.pk for name, row in rows.items()} | {"delivery": delivery.pk}


def _account(owner):
    user = owner.user
    owner.withdrawals.create(consent_text=owner.consent_text, consented_at=NOW, withdrawn_at=NOW)
    tokens.issue(user, "A secret purpose", now=NOW)
    TOTP.activate(user, generate_totp_secret())
    RecoveryCodes.activate(user)
    customer = SocialAccount.objects.create(user=user, provider="https://login.example", uid="c-1")
    customer.socialtoken_set.create(token="never stored by the site")
    EmailConfirmation.create(EmailAddress.objects.create(user=user, email=user.email))
    subscription = user.subscriptions.create(topic="news", is_on=True)
    return {"token": user.api_tokens.get().pk, "subscription": subscription.pk}


def _survey(owner):
    file = SimpleUploadedFile("survey.csv", b"Meter,Do you have a cat?\nA-1,Yes")
    upload = survey_uploads.receive(file, "", now=timezone.now())
    run_job(upload.job_id)
    return {"survey": upload.pk}


def _savings(owner):
    change = owner.dated_changes.create(text="A secret change", day=date(2020, 1, 1))
    savings.refresh()
    changes = read_pasted("list", "SECRET-METER,2020-01-01", current_study().zone)
    listed = savings_lists.start("A rebate", changes, None, by=None)
    return {"change": change.pk, "savings list": listed.pk}


def _tariffs(owner):
    set_price("0.25")
    own = PriceList.of(Terms((Rate(Decimal("0.31337")),)))
    save_own_prices(owner, own, today=NOW.date())
    offered = PriceList.objects.get(tariff__is_default=True)
    found = {"tariff": offered.tariff_id, "prices": offered.pk, "own prices": own.pk}
    return found | {"tariff choice": owner.tariff_choices.get().pk}


def _results(owner):
    export = request_export(by=None, now=timezone.now())
    run_job(export.job_id)
    analysis = planted.analyze()
    planted.catch_up()
    return {"analysis": analysis.pk, "export": export.pk, "job": enqueue(refit_audit).pk}


def _mailing(owner):
    job = Job.objects.create(kind="prepare_mailing", key="mailing", lane="long", status="done")
    days = {"month": date(2025, 1, 1), "posted_on": date(2025, 2, 5)}
    return {"mailing": Mailing.objects.create(job=job, **days).pk, "part": 1}


def _alert(owner):
    EmailedReport.objects.create(household=owner, month=date(2025, 1, 1))
    return {"alert": AlertFactory(household=owner).pk}


def _experiment(owner):
    experiment = experiments.start(by=None, now=NOW)
    experiments.accept(experiment, owner, rng=Random(1), now=NOW)
    return {"experiment": experiment.pk}
