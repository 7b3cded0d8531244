"""Times one part of `benchmarks.everything` on the study in this folder, into `timings.json`.

Pages come from the URLconf, jobs from their registry and commands from their folders. One that
needs arguments and is not given any here is reported as forgotten.
"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import django
import pandas as pd
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.core.signing import Signer
from django.db import transaction
from django.db.models import Count
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from benchmarks.city_study import write_usage
from benchmarks.common import ENERGYMINDER, ROOT, shared
from benchmarks.everything_study import Town, store_night

MINIMAL_PAGE = "account_logout"
LOOKS = 7
TREES = 10
QUERIES = {
    "queue": ["status=approved", "status=flagged"],
    "v1:moderated-list": ["status=approved", "status=approved&page_size=500"],
    "usage": ["zoom=year"],
}
EXCUSED = {
    "fetch_weather": "waiting for Open-Meteo",
    "purge_study": "only for a closed study",
    "makemessages": "without a study",
    **dict.fromkeys(["serve", "work", "child", "demo"], "running until stopped"),
}


class Timing(NamedTuple):
    seconds: float = 0
    problem: str = ""
    excuse: str = ""  # for not timing it
    is_households: bool = False


Timings = Iterator[tuple[str, Timing]]
Wanted = Callable[[str], object]


def known(name: str) -> Any:
    return json.loads(Path("study.json").read_text())[name]


def night() -> date:
    return date.fromisoformat(known("next night"))


# Pages


def pages(is_wanted: Wanted, limit: int) -> Timings:
    """Time every route that answers a GET. They take turns, so that all share any other load."""
    looks = {
        name: look for name, look in _looks().items() if name == MINIMAL_PAGE or is_wanted(name)
    }
    seconds = {}
    for name, (client, url, _) in looks.items():
        if (status := _get(client, url)[0]) == 200:
            seconds[name] = []
        else:
            words = "only for changes" if status == 405 else f"answered with {status} here"
            yield name, Timing(problem=words) if status >= 500 else Timing(excuse=words)
    for _ in range(LOOKS):
        for name, taken in seconds.items():
            if sum(taken) < 2:
                taken.append(_get(*looks[name][:2])[1])
    for name, taken in seconds.items():
        yield name, Timing(median(taken), is_households=looks[name][2])


def _looks() -> dict[str, tuple[Client, str, bool]]:
    """Return who opens each page, its URL, and whether it is one of the households' own pages."""
    from energyminder import urls
    from households.mail import subscriptions
    from households.models import User
    from tests.support.access import OWNER, ROUTES
    from tests.support.pages import route_names
    from tests.support.signing_in import PASSWORD, give_password

    clients = {"visitor": Client(HTTP_HOST="localhost", raise_request_exception=False)}
    for role, pk in known("users").items():
        (user := User.objects.get(pk=pk)).set_password(PASSWORD)
        user.save()
        clients[role] = Client(HTTP_HOST="localhost", raise_request_exception=False)
        clients[role].force_login(user)
        give_password(clients[role])
    objects = known("objects") | {"code": "ABC", "topic": "news", "language": "en"}
    objects["signed"] = Signer(salt=subscriptions.SALT).sign(str(objects["subscription"]))
    objects["file"] = "report.html"
    queries = QUERIES | {"v1:cost": [f"start={night() - timedelta(28)}&end={night()}"]}

    looks = {}
    for name in route_names(urls.urlpatterns):
        roles, about = ROUTES[name]
        role = "owner" if roles == OWNER else next((r for r in clients if r in roles), "visitor")
        role = "household" if name == MINIMAL_PAGE else role
        url = reverse(name, args=[objects[each] for each in about])
        for query in ["", *(f"?{each}" for each in queries.get(name, []))]:
            is_households = role in ("household", "owner") and not name.startswith("v1:")
            looks[name + query] = clients[role], url + query, is_households
    aggregates = reverse("analysis_file", args=[objects["analysis"], "aggregates.zip"])
    return looks | {"analysis_file aggregates.zip": (clients["analyst"], aggregates, False)}


def _get(client: Client, url: str) -> tuple[int, float]:
    with transaction.atomic():
        started = time.process_time()
        (response := client.get(url)).getvalue()
        seconds = time.process_time() - started
        transaction.set_rollback(True)
    return response.status_code, seconds


# Jobs


def jobs(is_wanted: Wanted, limit: int) -> Timings:
    """Time each job after one more night's readings."""
    from jobs.models import Job
    from jobs.registry import chores, kinds

    _write_inputs(town := Town())
    store_night(town, night())
    starts = _starts()
    for name, kind in kinds().items():
        if not is_wanted(name):
            continue
        if name in EXCUSED:
            yield name, Timing(excuse=EXCUSED[name])
        elif name in starts:
            starts[name]()
            arguments = Job.objects.filter(kind=name).latest("pk").arguments
            yield name, _timed(partial(kind.run, lambda share: None, **arguments), limit)
        elif kind.schedule:
            yield name, _timed(partial(kind.run, lambda share: None), limit)
            # Workers ask this every few seconds.
            yield f"{name}: is it due?", _timed(partial(kind.schedule.when, timezone.now()), limit)
        else:
            yield name, Timing(problem="forgotten")
    for name, (_, chore) in chores().items():
        if is_wanted(name):
            yield name, _timed(partial(chore, timezone.now()), limit)


def _starts() -> dict[str, Callable[[], object]]:
    """Return what queues each job that has no schedule."""
    from benchmarks.surveys import queue_for_storing
    from energyminder.exports.operations import request_export
    from energyminder.models import Mailing
    from households.queries import current_study
    from jobs.operations import enqueue_for
    from jobs.registry import kinds
    from meters.models import Import
    from meters.uploads import operations as uploads
    from meters.uploads.choices import Choices
    from modeling import models
    from modeling.savings import operations as savings
    from modeling.savings.changes_file import read_pasted
    from modeling.surveys import uploads as surveys
    from questions.queries import yes_no_questions

    now, end = timezone.now(), night()

    def file(name: str) -> SimpleUploadedFile:
        return SimpleUploadedFile(name, Path(name).read_bytes())

    def send(channel: Import.Channel) -> None:
        uploads.receive(file("night.csv"), Choices(), owner=None, channel=channel, by=None, now=now)

    def list_changes() -> None:
        changes = read_pasted("list", Path("changes.csv").read_text(), current_study().zone)
        savings.start("A rebate", changes, None, by=None)

    most_answered = yes_no_questions().alias(answers=Count("answer")).latest("answers", "pk")
    month = (end.replace(day=1) - timedelta(1)).replace(day=1)
    records = {
        "run_analysis": models.Analysis(start=end - timedelta(60), end=end, trees=TREES),
        "find_groups": models.Grouping(),
        "compare_models": models.ModelComparison(keys=[most_answered.key], epochs=1),
        "run_forecast_network": models.NetworkRun(),
        "prepare_mailing": Mailing(month=month, posted_on=now.date() + timedelta(7)),
    }
    return {name: partial(enqueue_for, kinds()[name], each) for name, each in records.items()} | {
        "prepare_export": partial(request_export, by=None, now=now),
        "read_upload": partial(send, Import.Channel.PAGE),
        "store_upload": partial(send, Import.Channel.FEED),
        "read_survey": lambda: surveys.receive(file("survey.csv"), "", now=now),
        "store_survey": lambda: queue_for_storing(file("survey.csv"), now=now),
        "evaluate_savings_list": list_changes,
    }


# Commands


def commands(is_wanted: Wanted, limit: int) -> Timings:
    """Time each command from its process's start."""
    _write_inputs(Town())
    arguments = _arguments()
    names = {path.stem for path in ROOT.glob("*/management/commands/[a-z]*.py")}
    for name in filter(is_wanted, [*arguments, *sorted(names - arguments.keys())]):
        if name in arguments:
            yield name, _timed(partial(_command, name, *arguments[name].split()), limit)
        elif name in EXCUSED:
            yield name, Timing(excuse=EXCUSED[name])
        else:
            yield name, Timing(problem="forgotten")


def _arguments() -> dict[str, str]:
    """Return each command's arguments, in the order in which they run."""
    from meters.queries import published_imports

    end = night()
    period = f"--start {end - timedelta(28)} --end {end}"
    return {
        **dict.fromkeys(["status", "imports", "invite", "fit_audit", "fit_patterns"], ""),
        **dict.fromkeys(["forecast", "find_groups", "migrate"], ""),
        **dict.fromkeys(["issue_token", "reset_link"], "operator@simulated.invalid"),
        "study": "open",
        "predict": "holdout/answers.csv",
        "breakdown": period,
        "analyze": f"{period} --out analysis --trees {TREES}",
        "savings": f"changes.csv --end {end}",
        "trial_report": f"arms.csv {period}",
        "conjoint_report": "choices.csv",
        "home_reports": "--out reports.zip",
        "export": "--out export.zip",
        "import_readings": "night.csv",
        "import_survey": "questions.csv answers.csv",
        "import_weather": str(shared("data/london/weather.csv")),
        "import_moves": "moves.csv",
        "undo_import": str(published_imports().last().pk),
        "backup": "--out backup.zip",
        "restore": "backup.zip --no-erasures",
    }


def _command(name: str, *arguments: str) -> None:
    elsewhere = {"ENERGYMINDER_DATA": "restored"} if name == "restore" else {}
    command = [*ENERGYMINDER, name, *arguments]
    done = subprocess.run(command, env=os.environ | elsewhere, capture_output=True, text=True)
    if done.returncode and name != "status":  # which finds no workers here
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2])


def _write_inputs(town: Town) -> None:
    """Write files that grow with the homes, as an operator's would."""
    write_usage(town.readings(night(), fine=True), "night.csv")
    meters = town.kwh.index.to_frame(index=False)
    is_even = meters.index % 2 == 0
    for name, table in {
        "arms": meters.assign(arm=["control" if each else "letter" for each in is_even]),
        "changes": meters[::10].assign(day=night() - timedelta(28)),
        "moves": meters.assign(day=date(2000, 1, 1)),
        "survey": meters.assign(**{"Do you have a cat?": ["Yes" if e else "No" for e in is_even]}),
    }.items():
        table.to_csv(f"{name}.csv", index=False)
    shown = pd.DataFrame({"respondent": meters.index.repeat(8)})
    charts = pd.Series(["bars", "line"]).sample(len(shown), replace=True, random_state=0)
    shown.assign(chosen=shown.index % 2, chart=charts.to_numpy()).to_csv("choices.csv", index=False)


def _timed(work: Callable[[], object], limit: int) -> Timing:
    """Return the CPU seconds of this process and its children, stopping after `limit` seconds."""

    def stop(*_: object) -> None:
        raise TimeoutError(f"stopped after {limit} s")

    def clock() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(limit)
    started, problem = clock(), ""
    try:
        work()
    except Exception as error:
        problem = str(error)[:100] or type(error).__name__
    finally:
        signal.alarm(0)
    return Timing(clock() - started, problem)


PARTS = {"pages": pages, "jobs": jobs, "commands": commands}

if __name__ == "__main__":
    part, only, limit = sys.argv[1:]
    django.setup()
    call_command("migrate", verbosity=0)  # a kept study may be older than the code
    found = {}
    for name, timing in PARTS[part](re.compile(only).search, int(limit)):
        found[name] = timing
        if timing.seconds > 1 or timing.problem:  # a sign of life, in a run of an hour
            print(f"{timing.seconds:6.1f} s {name} {timing.problem}", file=sys.stderr)
    Path("timings.json").write_text(json.dumps(found))
