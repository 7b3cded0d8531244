import json

import pandas as pd
import pytest
from django.core.management import CommandError

from households.models import Household
from modeling.models import Analysis
from questions.models import Question
from tests.support import planted
from tests.support.factories import neighbours

PERIOD = ["--start", "2025-02-01", "--end", "2025-03-01"]


@pytest.fixture
def analyze(command, tmp_path):
    def analyze(*options, out="results", figures=False):
        options += () if figures else ("--no-figures",)
        printed = command("analyze", *PERIOD, "--trees", 5, "--out", tmp_path / out, *options)
        return printed, tmp_path / out

    return analyze


def test_it_writes_the_report_and_its_tables(analyze):
    survey = planted.load()
    printed, folder = analyze()

    assert printed.startswith("3 questions go with usage.")
    summary = json.loads((folder / "summary.json").read_text())
    assert (summary["signal"], set(summary["supported"])) == (True, planted.REAL)
    assert (len(summary["mse"]), len(summary["null_mse"]), summary["ks_d"]) == (10, 10, 1)
    assert summary["mean_kwh"] == pytest.approx(survey.usage.mean() * 28 / 30, abs=0.05)
    assert summary["versions"]["pandas"] == pd.__version__
    cutoffs = pd.read_csv(folder / "cutoffs.csv")
    assert (list(cutoffs), len(cutoffs)) == (["delta", "nu", "k", "null_k"], 190)
    assert summary["cutoff"] == cutoffs.k.median()
    questions = pd.read_csv(folder / "questions.csv", index_col="key")
    assert set(questions.index[questions.supported]) == planted.REAL
    assert questions.comparison.heating == "for “Electric” than for other answers"
    assert questions.kwh_low.sauna < 280 < questions.kwh_high.sauna
    assert questions.answers.seed_hot_tub == 0
    assert len(pd.read_csv(folder / "skill.csv")) == 16
    assert Analysis.objects.get().status == "done"


def test_its_figures_replace_those_of_an_earlier_run(analyze, tmp_path):
    planted.load()
    (folder := tmp_path / "results/figures").mkdir(parents=True)
    for name in ["figure-dependence-4.svg", "figure-of-mine.svg"]:
        (folder / name).touch()

    analyze(figures=True)

    names = ["gaps", "answers", "participation", "asked", "correlations", "cutoffs", "errors"]
    names += ["ranks", "dependence-1", "dependence-2", "dependence-3"]
    written = {f"figure-{name}.{ending}" for name in names for ending in ["svg", "png", "csv"]}
    assert {path.name for path in folder.iterdir()} == written | {"figure-of-mine.svg"}


def test_the_same_seed_gives_the_same_files(analyze):
    planted.load()
    folders = [analyze("--seed", seed, out=out)[1] for out, seed in [("a", 7), ("b", 7), ("c", 8)]]
    for name in ["summary.json", "questions.csv", "skill.csv", "dependence.csv"]:
        first, again, other = ((folder / name).read_bytes() for folder in folders)
        assert first == again != other


def test_only_consenting_homes_and_modelled_questions_count(analyze):
    planted.load()
    Household.objects.filter(survey_id__in=["h1", "h2"]).update(consented_at=None)
    Question.objects.filter(key="sauna").update(restates_usage=True)
    Question.objects.filter(key="people").update(status="retired")
    summary = json.loads(analyze("--json")[0])
    assert (summary["households"], summary["supported"]) == (148, ["heating"])


def test_a_questions_text_stays_text(analyze):
    planted.load()
    Question.objects.filter(key="sauna").update(text="=</script><script>alert(1)</script>")
    Question.objects.filter(key="heating").update(options=["Gas", "</script><img src=x>", "None"])
    _, folder = analyze()
    report = (folder / "report.html").read_text()
    assert "<script>alert" not in report
    assert "<img src=x" not in report
    assert "=&lt;/script&gt;" in report
    assert pd.read_csv(folder / "questions.csv", index_col="key").text.sauna.startswith("'=")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--end", "2025-02-01"], "The period is empty"),
        (["--end", "2045-02-01"], "longer than ten years"),
        (["--start", "01/02/2025"], "--start: '01/02/2025' is not a date"),
        (["--start", "0001-01-01"], "--start: .* 1971-01-01"),
        (["--trees", "0"], "--trees: .* 1"),
        (["--seed", "-1"], "--seed: .* 0"),
        (["--out", "/dev/null/results"], "cannot be written"),
    ],
)
def test_bad_settings_start_nothing(analyze, options, message):
    with pytest.raises(CommandError, match=message):
        analyze(*options)
    assert not Analysis.objects.exists()


def test_a_period_without_readings_says_where_they_are(analyze, tmp_path):
    neighbours([10] * 40)
    with pytest.raises(CommandError, match=r"No home has readings.*2025-02-01 to 2025-02-28\.$"):
        analyze("--start", "2024-01-01", "--end", "2024-02-01")
    assert (Analysis.objects.get().status, list(tmp_path.iterdir())) == ("refused", [])
