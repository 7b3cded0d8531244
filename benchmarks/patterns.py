"""Daily patterns: the command on the Swiss homes, and the highlight against known cooking hours."""

import json
import os
import sys
import time
from datetime import date
from pathlib import Path

import django
import numpy as np
import pandas as pd

from benchmarks.common import ENERGYMINDER, Targets, run, scratch_study, shared
from common.period import Period
from modeling.methods.patterns.features import features
from modeling.methods.patterns.fitting import Learner, fit_patterns
from modeling.methods.patterns.forest import Forests
from modeling.methods.patterns.salience import half_hours_of, salient_stretches
from modeling.methods.patterns.skill import calibration_of, is_sure, skill_of
from modeling.methods.patterns.weeks import Weeks

SPLITS = 5
SHUFFLES = 10
MORE_SHUFFLES = 200
QUESTIONS = 184
FAINT_HABITS = 24
MONDAY = date(2018, 10, 29)
HALF_HOURS = np.arange(0.25, 24, 0.5)
COOKING_HOURS = 1.5
# The least that any fit must do: load the libraries and read the readings.
BASELINE = "import pandas, shap, sklearn.ensemble; pandas.read_csv('usage.csv')"


def by_command(targets: Targets) -> None:
    os.environ["ENERGYMINDER_TIME_ZONE"] = "Europe/Zurich"
    run(*ENERGYMINDER, "migrate")
    run(*ENERGYMINDER, "import_readings", "usage.csv")
    run(*ENERGYMINDER, "import_survey", "questions.csv", "answers.csv")
    # So that the time includes explaining every home's guesses.
    allow = "Question.objects.filter(kind='yes_no').update(may_be_guessed=True)"
    run(*ENERGYMINDER, "shell", "--command", allow)

    baseline = run(sys.executable, "-c", BASELINE)
    fits = [run(*ENERGYMINDER, "fit_patterns", "--json", "--seed", str(n)) for n in range(SPLITS)]
    found = pd.DataFrame([each for fit in fits for each in json.loads(fit.output)])
    heating = found[found.question == "heat_pump"]
    figure = f"AUC {heating.auc.mean():.3f} ({heating.auc.min():.3f} to {heating.auc.max():.3f})"
    targets.check(
        f"{figure} on {heating.households.max()} homes", heating.auc.mean() >= 0.88, "0.88"
    )
    print(found.groupby("question")[["auc", "accuracy", "beats_chance"]].mean().round(3))

    serving = np.array([each[0]["faithfulness"] for each in heating.explainers])
    figure = f"faithfulness {serving.mean():.2f} ({serving.min():.2f} to {serving.max():.2f})"
    targets.check(figure, serving.mean() >= 2, "2")
    scores = pd.DataFrame(
        [{**each, "serves": each is both[0]} for both in heating.explainers for each in both]
    )
    print(scores.groupby("explainer").mean(numeric_only=True).round(3).T)

    seconds, megabytes = max(fit.seconds for fit in fits), max(fit.megabytes for fit in fits)
    figure = f"the slowest fit takes {seconds:.0f} s, {seconds / baseline.seconds:.1f} × baseline"
    targets.check(figure, seconds < 60, "under 60 s")
    figure = f"and {megabytes:.0f} MB, {megabytes / baseline.megabytes:.1f} × baseline"
    targets.check(figure, megabytes < 1000, "under 1,000 MB")


def swiss_homes() -> tuple[np.ndarray, np.ndarray]:
    """Homes × days × half hours of kWh, and who has a heat pump."""
    usage = pd.read_csv("usage.csv").sort_values(["meter", "start"])
    answers = pd.read_csv("answers.csv", index_col="household").heat_pump.sort_index()
    kwh = usage.kwh.clip(lower=0).to_numpy().reshape(len(answers), -1, 48, 2).sum(axis=-1)
    return kwh, answers.map({"yes": 1, "no": 0}).to_numpy(float)


def weeks_of(kwh: np.ndarray) -> Weeks:
    return Weeks.of(kwh[..., ::2] + kwh[..., 1::2], MONDAY)


def full_forests(weeks: Weeks, answers: np.ndarray, seed: int = 0) -> Forests:
    *_, grown = Forests.growing(weeks, features(weeks.kwh), answers, seed)
    return grown


def faint_habit(
    kwh: np.ndarray, has_it: np.ndarray, kind: int, rng: np.random.Generator
) -> np.ndarray:
    """Add late snacks, empty workdays or the odd night of charging to some homes' real curves."""
    kwh, days = kwh.copy(), np.arange(kwh.shape[1])
    for home in np.flatnonzero(has_it):
        if kind == 0:
            kwh[home, rng.random(len(days)) < 0.8, round(rng.normal(42, 1.5)) % 48] += 1.2
        elif kind == 1:
            kwh[home, days % 7 < 5, 18:32] *= 0.85
        else:
            kwh[home, rng.random(len(days)) < 0.2, 4:10] += 1.5
    return kwh


def giving_up(targets: Targets, kwh: np.ndarray, rng: np.random.Generator) -> None:
    """Does stopping early lose a pattern that full forests find, and what does it save on noise?"""
    found, lost = 0, 0
    for seed in range(FAINT_HABITS):
        has_it = rng.random(len(kwh)) < rng.uniform(0.3, 0.6)
        weeks = weeks_of(faint_habit(kwh, has_it, seed % 3, rng))
        answers = np.where(rng.random(len(kwh)) < rng.uniform(0.2, 0.6), has_it, np.nan)
        if not (skill := Learner(weeks, QUESTIONS, seed).attempt(answers).skill).beats_chance:
            fit = full_forests(weeks, answers, seed)
            scores = fit.scores(fit.answered)[fit.answered]
            skill = skill_of(answers[fit.answered] == 1, scores, questions_tried=QUESTIONS)
            lost += skill.beats_chance
        found += skill.beats_chance
    targets.check(f"stopping early loses {lost} of {found} faint habits", lost == 0, "none")

    weeks, shape = weeks_of(kwh), (len(kwh), QUESTIONS)
    noise = pd.DataFrame(np.where(rng.random(shape) < 0.3, rng.random(shape) < 0.5, np.nan))
    started = time.process_time()
    full_forests(weeks, noise[0].to_numpy())
    baseline, started = QUESTIONS * (time.process_time() - started), time.process_time()
    alarms = sum(each.skill.beats_chance for each in fit_patterns(weeks, noise))
    seconds = time.process_time() - started
    figure = (
        f"{QUESTIONS} questions of noise take {seconds:.0f} CPU s, "
        f"{seconds / baseline:.3f} × full forests; {alarms} beat chance"
    )
    targets.check(figure, seconds < 0.1 * baseline and not alarms, "0.1 ×, and none")


def on_shuffled_answers(targets: Targets, kwh: np.ndarray, answers: np.ndarray) -> None:
    weeks, rng, skills = weeks_of(kwh), np.random.default_rng(0), []
    known = ~np.isnan(answers)
    for seed in range(MORE_SHUFFLES):
        shuffled = answers.copy()
        shuffled[known] = rng.permutation(answers[known])
        skills.append(Learner(weeks, seed=seed).attempt(shuffled).skill)
    auc = np.array([skill.auc for skill in skills])
    first = auc[:SHUFFLES].mean()
    targets.check(
        f"AUC {first:.3f} over {SHUFFLES} shuffles", abs(first - 0.5) <= 0.05, "0.45 to 0.55"
    )
    yes, no = skills[0].yes_homes, skills[0].no_homes
    spread = auc.std() / np.sqrt((yes + no + 1) / (12 * yes * no))
    print(
        f"       over {MORE_SHUFFLES}: {auc.mean():.3f}, spread {spread:.2f} × Mann-Whitney's; "
        f"{sum(skill.beats_chance for skill in skills)} beat chance"
    )


def sure_guesses(kwh: np.ndarray, answers: np.ndarray) -> None:
    scores = Learner(weeks_of(kwh)).attempt(answers).scores
    homes = np.flatnonzero(~np.isnan(scores))
    sure = homes[is_sure(scores[homes], calibration_of(answers[homes] == 1, scores[homes]))]
    right = np.mean((scores[sure] >= 0.5) == answers[sure])
    print(
        f"       {len(sure)} of {len(homes)} homes get a guess, and {right:.0%} of those are right"
    )


def copied_readings(targets: Targets, kwh: np.ndarray, answers: np.ndarray) -> None:
    """What someone learns by uploading the readings of a home that answered, with 20% noise."""
    kwh, said = kwh[~np.isnan(answers)], answers[~np.isnan(answers)]
    weeks = weeks_of(np.r_[kwh, kwh * np.random.default_rng(0).lognormal(0, 0.2, kwh.shape)])
    fit = full_forests(weeks, np.r_[said, np.full_like(said, np.nan)])
    own, copy = fit.scores(weeks.homes).reshape(2, -1)
    is_hidden = ~np.isnan(own + copy) & ((own >= 0.5) != said)
    shown = ((copy >= 0.5) == said)[is_hidden]
    figure = (
        f"a copy is told the answer of {shown.sum()} of {len(shown)} homes whose curve hides it"
    )
    targets.check(figure, shown.mean() <= 0.2, "a fifth at most")


def high_or_low(targets: Targets, kwh: np.ndarray, answers: np.ndarray) -> None:
    """Does the guess weaken when a high stretch is halved, or a low one doubled?"""
    weeks = weeks_of(kwh)
    (found,) = fit_patterns(weeks, pd.DataFrame({"pump": answers}), guess=["pump"])
    fit = full_forests(weeks, answers)
    is_high, agrees = [], []
    for guess in found.guesses:
        ((fold, own),) = fit.out_of_fold(np.array([guess.home]))
        day = kwh[guess.home].mean(axis=0)
        for stretch in salient_stretches(guess.hours, guess.says_yes, guess.is_high, day):
            is_inside = np.isin(range(24), np.array(stretch.half_hours) // 2)
            changed = own.kwh * np.where(is_inside, 0.5 if stretch.is_high else 2, 1)
            before, after = (fold.votes(each).mean() for each in (own.kwh, changed))
            is_high.append(stretch.is_high)
            agrees.append(after < before if guess.says_yes else after > before)
    figure = (
        f"{sum(is_high)} of {len(is_high)} stretches are called high; "
        f"the forests agree on {np.mean(agrees):.0%} of all"
    )
    targets.check(figure, np.mean(agrees) >= 0.9, "90%")


def highlights(
    targets: Targets, name: str, kwh: np.ndarray, cooks: np.ndarray, dinner: np.ndarray
) -> None:
    (found,) = fit_patterns(weeks_of(kwh), pd.DataFrame({"cooks": cooks}), guess=["cooks"])
    overlaps, inside, by_chance, hours = [], [], [], []
    for guess in found.guesses:
        if guess.says_yes and cooks[guess.home]:
            stretches = salient_stretches(
                guess.hours, True, guess.is_high, kwh[guess.home].mean(axis=0)
            )
            marked = half_hours_of(stretches)
            is_cooking = abs(HALF_HOURS - dinner[guess.home]) < COOKING_HOURS / 2
            overlaps.append(is_cooking[marked].any())
            inside.append(is_cooking[marked].mean())
            by_chance.append(np.mean([np.roll(is_cooking, n)[marked].any() for n in range(48)]))
            hours.append(len(marked) / 2)
    figure = (
        f"{name}: AUC {found.skill.auc:.2f}; {len(overlaps)} of {cooks.sum()} cooks are told so; "
        f"{np.mean(overlaps):.0%} overlap ({np.mean(by_chance):.0%} by chance), "
        f"{np.mean(hours):.1f} h long, {np.mean(inside):.0%} inside"
    )
    targets.check(figure, np.mean(overlaps) >= 0.8, "80% overlap")


def in_the_town(targets: Targets, rng: np.random.Generator) -> None:
    django.setup()
    from energyminder.demo import load, town

    homes = town.build_homes(320, rng)
    period = Period(MONDAY, date(2018, 12, 24))
    usage = load.simulate_usage(homes, period, load.simulate_weather(period, rng), rng)
    kwh = usage.kwh.to_numpy().reshape(len(homes), -1, 48)
    cooks, dinner = homes.electric_cooking.to_numpy(), homes.dinner_hour.to_numpy()
    highlights(targets, "the demo's town", kwh, cooks, dinner)


def on_real_curves(targets: Targets, kwh: np.ndarray, rng: np.random.Generator) -> None:
    """Simulated dinners of 1.8 kWh, on top of real winter loads that average 50 kWh a day."""
    cooks, dinner = rng.random(len(kwh)) < 0.5, rng.normal(18.3, 1, len(kwh))
    middle = rng.normal(dinner[:, None, None], 0.4, (*kwh.shape[:2], 1))
    is_on = (abs(HALF_HOURS - middle) < COOKING_HOURS / 2) & (rng.random(middle.shape) < 6 / 7)
    cooking = 0.6 * is_on * cooks[:, None, None]
    highlights(targets, "cooking added to Swiss homes", kwh + cooking, cooks, dinner)


def main() -> None:
    targets, rng = Targets(), np.random.default_rng(1)
    run(sys.executable, "-B", str(shared("tools/real_readings.py")), "swiss", str(Path()))
    by_command(targets)
    kwh, answers = swiss_homes()
    sure_guesses(kwh, answers)
    high_or_low(targets, kwh, answers)
    copied_readings(targets, kwh, answers)
    in_the_town(targets, rng)
    on_real_curves(targets, kwh, rng)
    on_shuffled_answers(targets, kwh, answers)
    giving_up(targets, kwh, rng)
    targets.exit()


if __name__ == "__main__":
    with scratch_study():
        main()
