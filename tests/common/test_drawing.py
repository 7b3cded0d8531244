import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from matplotlib.figure import Figure
from PIL import Image

from common import drawing
from common.charts import Chart, Series

BARS = Chart(
    "bars",
    "Day",
    ["Mon", "Tue"],
    [Series("Ours", "bars", [3, None]), Series("Theirs", "other bars", [1, 2])],
)
SPREAD = Chart(
    "spread",
    "Answer",
    ["No", "Yes"],
    [Series("Mean", "dots", [-1, 4]), Series("Spread", "range", [(-2, 0), (3, 5)])],
)


def drawn(chart):
    drawing.draw_chart(axes := Figure().subplots(), chart)
    return axes


def picture(chart, ending):
    return drawing.pictures(partial(drawing.draw_chart, chart=chart), [ending], height=2)[ending]


def test_bars_stand_side_by_side_and_a_missing_value_has_none():
    boxes = [
        [box.get_extents().bounds for box in each.get_paths()] for each in drawn(BARS).collections
    ]
    assert boxes == [
        [pytest.approx((-0.4, 0, 0.4, 3))],
        [pytest.approx((0, 0, 0.4, 1)), pytest.approx((1, 0, 0.4, 2))],
    ]


def test_a_range_spans_its_ends_in_the_drawing_and_the_table():
    axes = drawn(SPREAD)
    assert axes.lines[0].get_xydata().tolist() == [[0, -1], [1, 4]]
    spans = [each.tolist() for each in axes.collections[0].get_segments()]
    assert spans == [[[0, -2], [0, 0]], [[1, 3], [1, 5]]]
    assert SPREAD.table == [
        ["Answer", "Mean", "Spread (low)", "Spread (high)"],
        ["No", -1, -2, 0],
        ["Yes", 4, 3, 5],
    ]


def test_a_png_is_fit_for_print():
    image = Image.open(io.BytesIO(picture(BARS, "png")))
    assert (image.size, round(image.info["dpi"][0])) == ((1950, 600), 300)


def test_threads_get_the_same_files_as_one_would():
    alone = [picture(chart, "svg") for chart in (BARS, SPREAD)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(picture, [BARS, SPREAD] * 2, ["svg"] * 4)) == alone * 2
