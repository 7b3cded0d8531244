import io
import re

import pandas as pd
import pytest
from defusedxml import ElementTree
from matplotlib.figure import Figure

from modeling.analyses import figures, files
from modeling.analyses.report import Report
from modeling.models import Analysis
from questions.answering import operations as answering
from questions.models import Question
from tests.support import planted
from tests.support.factories import NOW, QuestionFactory, neighbours

TRICKY = "=$5 or $\\frac{6?</text><script>\x08&"
SVG = "{http://www.w3.org/2000/svg}"


def captions(html, kind):
    return re.findall(rf"{kind} (\d+)\. ([^<]*?) ?<", html)


def numbers(html, kind):
    return [int(number) for number, _title in captions(html, kind)]


def test_numbers_run_in_order_and_close_up_where_a_figure_is_absent(client, analyst):
    planted.load()
    analysis = planted.analyze(trees=2)
    url = f"/analyses/{analysis.pk}/"

    page, document = client.get(url).text, files.render_document(Report(analysis))
    public = files.render_document(Report(analysis, public=True))

    assert numbers(page, "Figure") == [*range(1, 12)]
    assert numbers(page, "Table") == numbers(public, "Table") == [1, 2, 3, 4]
    assert captions(document, "Figure") == captions(page, "Figure")
    assert numbers(public, "Figure") == [*range(1, 11)]
    assert captions(public, "Figure")[0] == ("1", "Answers to each question")
    assert "/files/" not in document
    assert set(re.findall(r'/files/(figure-[^"]+)', page)) == {
        f"figure-{name}.{ending}"
        for name in figures.figures_of(Report(analysis))
        for ending in ["svg", "png", "csv"]
    }

    Analysis.objects.update(gap_pattern=b"")  # as when a home is erased
    assert numbers(client.get(url).text, "Figure") == [*range(1, 11)]
    for name in ["gaps.csv", "dependence-4.svg", "cutoffs.pdf"]:
        assert client.get(f"{url}files/figure-{name}").status_code == 404


def test_a_report_that_found_nothing_has_fewer_figures_and_draws_them(db):
    questions = QuestionFactory.create_batch(4)
    for place, home in enumerate(neighbours(range(10, 50))):
        answering.answer(home, questions[place % 4], "1", now=NOW)
    report = Report(planted.analyze(trees=2), public=True)

    assert numbers(files.render_document(report), "Figure") == [*range(1, 7)]
    drawn = dict(figures.all_files(report))
    assert len(drawn) == 18
    assert (
        pd.read_csv(io.BytesIO(drawn["figure-answers.csv"])).Answers.isna().tolist() == [True] * 4
    )


def test_a_figures_data_is_the_analysis(db):
    survey = planted.load()
    report = Report(planted.analyze(trees=2))

    def data(name):
        return pd.read_csv(io.BytesIO(figures.file_called(report, f"figure-{name}.csv")))

    answered = survey.answers.count().to_dict()
    assert data("answers").set_index("key").Answers.to_dict() == answered
    assert data("gaps").sum().to_dict() == answered
    assert (len(data("gaps")), data("participation").Homes.sum()) == (150, 150)
    sauna = next(row.result for row in report.rows if row.question.key == "sauna")
    strength = data("correlations").set_index("key")["Pearson's r"].sauna
    assert strength == pytest.approx(sauna.correlation)
    ranks = data("ranks").set_index("key").loc["sauna"].tolist()
    assert ranks == ["Do you have a sauna?", sauna.correlation_rank, sauna.importance_rank]

    figures.figures_of(report)["gaps"].draw(axes := Figure().subplots())
    strokes = pd.DataFrame(axes.lines[0].get_ydata().reshape(-1, 3), axes.lines[0].get_xdata()[::3])
    assert (strokes[1] - strokes[0]).groupby(level=0).sum().tolist() == data("gaps").sum().tolist()


def test_a_questions_text_stays_text(client, analyst):
    planted.load()
    Question.objects.filter(key="sauna").update(text=TRICKY)
    analysis = planted.analyze(trees=2)
    place = [each.key for each in analysis.findings.supported].index("sauna") + 1

    def download(name):
        return client.get(f"/analyses/{analysis.pk}/files/figure-{name}").getvalue()

    for name in ["correlations", "ranks", f"dependence-{place}"]:
        drawing = ElementTree.fromstring(download(f"{name}.svg"))
        words = "".join(each.text for each in drawing.iter(f"{SVG}text"))
        assert TRICKY.replace("\x08", " ") in words
        assert not {f"{SVG}image", f"{SVG}script"} & {each.tag for each in drawing.iter()}
    assert f"'{TRICKY}" in download("correlations.csv").decode()
