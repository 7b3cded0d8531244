import pytest

from common.tables import sources
from common.tables.errors import BadFile
from common.tables.sources import Source
from meters.formats.intake import pipeline, spill
from tests.support.meter_files import periods_of, read, reasons, rows_of, unpacked, zipped

NEW_YEAR = 1_704_067_200


def entry(resource, href, content="", related=()):
    links = "".join(f'<link rel="related" href="{each}"/>' for each in related)
    body = f"<e:{resource}>{content}</e:{resource}>"
    return f'<entry><link rel="self" href="{href}"/>{links}<content>{body}</content></entry>'


def tags(**values):
    return "".join(f"<e:{name}>{value}</e:{name}>" for name, value in values.items())


def stream(name, values, *, point="12345", seconds=3600, quality=17, **codes):
    """A MeterReading, its ReadingType and its block."""
    href = f"Customer/7/UsagePoint/{point}/MeterReading/{name}"
    readings = "".join(
        tags(
            IntervalReading=tags(
                cost=999,
                ReadingQuality=tags(quality=quality),
                timePeriod=tags(duration=seconds, start=NEW_YEAR + place * seconds),
                value=f" {value} ",
            )
        )
        for place, value in enumerate(values)
    )
    return [
        entry("MeterReading", href, related=[f"ReadingType/{name}"]),
        entry(
            "ReadingType", f"ReadingType/{name}", tags(**{"uom": 72, "flowDirection": 1} | codes)
        ),
        entry("IntervalBlock", f"{href}/IntervalBlock/1", readings),
    ]


def feed(*entries, points=("12345",), prolog="", encoding="utf-8"):
    opening = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:e="http://naesb.org/espi">'
    meters = [entry("UsagePoint", f"Customer/7/UsagePoint/{point}") for point in points]
    return Source.of(
        "usage.xml", "\n".join([prolog, opening, *meters, *entries, "</feed>"]).encode(encoding)
    )


def test_each_block_has_its_own_multiplier_and_direction_in_any_order():
    entries = stream("a", [1_500_000], powerOfTenMultiplier=-3)
    entries += stream("b", [2], powerOfTenMultiplier=3, flowDirection=19)
    for order in (entries, entries[::-1], entries[::2] + entries[1::2]):
        assert [kwh for *_, kwh in rows_of(read(feed(*order)))] == [-2, 1.5]


def test_meters_go_by_their_address_unless_a_lone_one_is_given_an_id():
    two = feed(*stream("a", [1]), *stream("b", [2], point="01"), points=["12345", "01"])
    assert read(two, meter="given").meters == ["12345", "7-01"]
    assert read(feed(*stream("a", [1])), meter="given").meters == ["given"]


def test_the_same_use_by_day_and_by_hour_counts_once():
    file = feed(*stream("hours", [1000] * 24), *stream("days", [99_000, 5000], seconds=86_400))
    assert read(file).summary.import_kwh == 24 + 5


def test_net_use_is_split_and_is_skipped_beside_use_itself():
    net = stream("net", [1000, -500], flowDirection=4)
    alone = read(feed(*net)).summary
    assert (alone.import_kwh, alone.export_kwh, alone.is_net) == (1, 0.5, True)
    beside = read(feed(*net, *stream("use", [3000, 0])))
    assert (beside.summary.import_kwh, reasons(beside)) == (
        3,
        ["2 rows of net use, beside use itself"],
    )


@pytest.mark.parametrize(
    ("kwh", "total"), [([500, 503], 3), ([500, 501, 0, 504], 4), ([5, 1, 2, 1, 3, 1], 13)]
)
def test_a_register_is_differenced_but_not_intervals_that_are_called_one(kwh, total):
    file = feed(*stream("a", kwh, accumulationBehaviour=1, powerOfTenMultiplier=3))
    assert read(file).summary.import_kwh == total


def test_tariffs_are_added_up():
    file = feed(*stream("peak", [1000], tou=1), *stream("night", [1000], tou=2))
    assert read(file).summary.import_kwh == 2


def totals(*streams):
    summary = read(feed(*(entry for each in streams for entry in each))).summary
    return summary.import_kwh, summary.export_kwh


def in_kwh(name, values, **codes):
    return stream(name, values, powerOfTenMultiplier=3, **codes)


@pytest.mark.parametrize(
    ("net", "sent", "sent_seconds", "expected"),
    [
        ([10], [5], 3600, (15, 5)),
        ([10, -4, -6, 0], [5, 6, 6, 0], 3600, (17, 17)),
        ([10, -4, 3, -1], [5], 3600, (18, 10)),
        ([10, -4], [1, 4, 3, 3], 1800, (17, 11)),
        ([10, -4], [11], 7200, (17, 11)),
    ],
)
def test_use_is_net_plus_reverse(net, sent, sent_seconds, expected):
    reverse = in_kwh("r", sent, flowDirection=19, seconds=sent_seconds)
    assert totals(in_kwh("n", net, flowDirection=4), reverse) == expected


def test_use_from_net_and_reverse_is_no_mere_balance():
    file = feed(*in_kwh("n", [-4], flowDirection=4), *in_kwh("r", [6], flowDirection=19))
    assert [row[-1] for row in rows_of(read(file))] == [-6, 2]
    assert not read(file).summary.is_net


@pytest.mark.parametrize("seconds", [3600, 30 * 86_400])
@pytest.mark.parametrize(
    ("code", "one", "other", "whole"),
    [
        ("tou", 1, 2, 0),
        ("consumptionTier", 1, 2, 0),
        ("phase", 128, 65, 224),
        ("phase", 513, 257, 769),
    ],
)
def test_parts_are_added_up_and_their_total_counts_once(code, one, other, whole, seconds):
    parts = [in_kwh(f"p{each}", [3, 3], seconds=seconds, **{code: each}) for each in (one, other)]
    total = in_kwh("all", [7], seconds=seconds, **{code: whole})
    assert totals(*parts) == (12, 0)
    assert totals(total, *parts) == totals(*parts, total) == (13, 0)


@pytest.mark.parametrize("days", [1, 30])
@pytest.mark.parametrize("code", [{"tou": 1}, {"consumptionTier": 2}, {"phase": 128}])
def test_a_finer_part_that_falls_short_does_not_replace_its_total(code, days):
    total = in_kwh("all", [24 * days], seconds=days * 86_400)
    readings = read(feed(*total, *in_kwh("peak", ([1] * 10 + [0] * 14) * days, **code)))
    assert readings.summary.import_kwh == 24 * days
    assert reasons(readings) == [
        f"{24 * days} rows by rate or phase that add up to less than the file's own total"
    ]


def test_finer_parts_keep_their_hours_on_the_days_when_they_are_complete():
    peak, night = [1] * 10 + [0] * 14, [0] * 10 + [1] * 14
    total = in_kwh("all", [24, 24, 24], seconds=86_400)
    parts = [*in_kwh("peak", peak * 2 + [1] * 10, tou=1), *in_kwh("night", night, tou=2)]
    kwh = [row[-1] for row in rows_of(read(feed(*total, *parts)))]
    assert kwh == [*[1] * 24, 24, *[1] * 10, 14]


def test_a_finer_register_of_one_rate_does_not_replace_that_of_the_total():
    total = in_kwh("all", [500, 524], seconds=86_400, accumulationBehaviour=1)
    peak = in_kwh(
        "peak", [*[90] * 24, *range(91, 101), *[100] * 14], tou=1, accumulationBehaviour=1
    )
    assert totals(total, peak) == (24, 0)


def test_two_divisions_of_the_same_use_count_once():
    rates = [in_kwh(f"r{rate}", [value], tou=rate) for rate, value in [(1, 4), (2, 6)]]
    tiers = [in_kwh(f"t{tier}", [value], consumptionTier=tier) for tier, value in [(1, 9), (2, 1)]]
    assert totals(*rates, *tiers) == (10, 0)


def test_a_net_total_replaces_its_parts_whatever_their_signs():
    net = [in_kwh(f"n{n}", [value], tou=n, flowDirection=4) for n, value in enumerate([3, 5, -2])]
    assert totals(*net) == (3, 0)


def test_a_filler_in_net_or_reverse_is_no_use():
    net, reverse = ({"flowDirection": direction} for direction in (4, 19))
    assert totals(in_kwh("n", [-9999], **net), in_kwh("r", [5], **reverse)) == (0, 5)
    assert totals(in_kwh("n", [2, 3], **net), in_kwh("r", [9999, 1], **reverse)) == (6, 1)


def test_a_blank_phase_leaves_a_gap():
    assert totals(in_kwh("a", [1, 2], phase=128), in_kwh("b", [4, ""], phase=64)) == (5, 0)


@pytest.mark.parametrize("kind", [1, 2, 3, 9, 13, 14])
def test_every_kind_of_register_is_differenced(kind):
    assert totals(in_kwh("a", [500, 503, 507], accumulationBehaviour=kind)) == (7, 0)


@pytest.mark.parametrize(
    ("reads", "expected"),
    [
        ([500, 503, 501, 499, 498, 497, 502], (8, 6)),
        ([2, -1, 0, 4], (5, 3)),
        ([500, 503, 0, 501, 502], (4, 2)),
        ([500, 503, 0, 1], (4, 0)),
        ([3, 1, 99_998, 99_999], (1, 2)),
    ],
)
def test_a_net_register_may_fall_but_not_leap(reads, expected):
    assert totals(in_kwh("n", reads, flowDirection=4, accumulationBehaviour=1)) == expected


def test_net_and_reverse_registers_give_the_use():
    net = in_kwh("n", [500, 510, 506], flowDirection=4, accumulationBehaviour=1)
    assert totals(net, in_kwh("r", [80, 85, 91], flowDirection=19, accumulationBehaviour=1)) == (
        17,
        11,
    )


@pytest.mark.parametrize(("kind", "total"), [(4, 504 + 510), (1, 6)])
def test_a_reading_that_was_edited_by_hand_corrects(kind, total):
    first = in_kwh("a", [500, 510], accumulationBehaviour=kind)
    edited = in_kwh("b", [504], quality=7, accumulationBehaviour=kind)
    assert totals(first, edited) == totals(edited, first) == (total, 0)


def test_estimates_are_marked_and_other_channels_named():
    others = [
        *stream("g", [1], uom=169),
        *stream("p", [1, 2], uom=38),
        *stream("k", [1], commodity=7),
    ]
    readings = read(feed(*stream("a", [1000], quality=8), *others))
    assert readings.summary.estimated_kwh == 1
    assert reasons(readings) == ["2 rows of gas", "2 rows of power (W)"]


def test_it_needs_no_links_and_reads_utf_16():
    _, kind, block = stream("a", [1000])
    bare = [each.replace('rel="self"', 'rel="alternate"') for each in (kind, block)]
    assert periods_of(read(feed(*bare, points=[], encoding="utf-16"))) == [
        ("01-01 00:00", "01-01 01:00", 1)
    ]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (feed(*stream("a", [1], uom=169)), "holds gas readings, and none of electricity"),
        (feed(*stream("a", ["lots"])), "row 5: value 'lots' is not a number"),
        (feed(*stream("a", [1], seconds=1e30)), "without a believable time"),
        (
            feed(*stream("a", [1]), *stream("b", [2])),
            "meter '12345' has another reading for 2024-01-01 00:00",
        ),
        (feed(*stream("a", [1])[::2]), "no ReadingType"),
        (feed("<entry>"), "is not well-formed XML"),
        (feed("<a>" * 60), "nested more than 50 deep"),
        (feed(*stream("a", ["1&a;"]), prolog='<!DOCTYPE feed SYSTEM "a">'), "not well-formed"),
        (feed(), "without any Green Button readings"),
        (feed(*stream("a", ["&a;"]), prolog='<!DOCTYPE feed [<!ENTITY a "1">]>'), "never expand"),
    ],
)
def test_it_names_the_cause(file, message):
    with pytest.raises(BadFile, match=message):
        read(file)


def test_readings_keep_their_blocks_when_parsed_in_many_pieces(monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE_BYTES", 100)
    use, sent = stream("a", [1000, "", 3000]), stream("b", [4000, 5000], flowDirection=19)
    assert [kwh for *_, kwh in rows_of(read(feed(*sent, *use)))] == [-4, 1, -5, 3]


class TestAMetersLimit:
    @pytest.fixture(autouse=True)
    def three_readings(self, monkeypatch):
        monkeypatch.setattr(pipeline, "MAX_ROWS_OF_A_METER", 3)

    def test_it_is_refused_before_any_reading_is_loaded(self, monkeypatch):
        monkeypatch.delattr(spill.InOrder, "rows")
        with pytest.raises(BadFile, match="has more than 3 readings of one meter"):
            read(feed(*stream("a", [1, 2]), *stream("b", [3, 4], flowDirection=19)))

    def test_blanks_skipped_series_and_other_meters_do_not_count(self):
        file = feed(
            *stream("use", [1000, "", 2000, 3000]),
            *stream("net", [9] * 4, flowDirection=4),
            *stream("gas", [9] * 4, uom=169),
            *stream("other", [4000] * 3, point="67890"),
            points=("12345", "67890"),
        )
        assert read(file).summary.import_kwh == 18


def test_an_entity_cannot_read_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("1000")
    prolog = f'<!DOCTYPE feed [<!ENTITY a SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(BadFile, match="never expand"):
        read(feed(*stream("a", ["&a;"]), prolog=prolog))


def stated_block(values, *, point=6001234, service="ELECTRIC", unit="kWH", quality="ACTUAL"):
    about = tags(servicePointId=point, serviceType=service, unitOfMeasure=unit)
    readings = "".join(
        tags(
            IntervalReading=tags(
                timePeriod=tags(start=NEW_YEAR + place * 1800), readingQuality=quality, value=value
            )
        )
        for place, value in enumerate(values)
    )
    interval = about + tags(secondsPerInterval=1800, duration=86400, start=NEW_YEAR)
    return tags(IntervalBlock=tags(interval=interval) + readings)


def lone_entry(*blocks):
    text = f'<entry xmlns:e="http://naesb.org/espi"><content>{"".join(blocks)}</content></entry>'
    return Source.of("usage.xml", text.encode())


def test_a_block_may_state_its_own_meter_unit_and_step():
    readings = read(
        lone_entry(
            stated_block([0.48, -0.2]),
            stated_block([250], point=6005678, unit="Wh"),
            stated_block([9], service="GAS"),
            stated_block([9], unit="kVArh"),
            stated_block([0], point=6009999, quality="MISSING"),
        )
    )
    assert rows_of(readings) == [
        ("6001234", "01-01 00:00", "01-01 00:30", 0.48),
        ("6001234", "01-01 00:30", "01-01 01:00", -0.2),
        ("6005678", "01-01 00:00", "01-01 00:30", 0.25),
    ]
    assert sorted(reasons(readings)) == [
        "1 row of gas",
        "1 row of readings in 'kVArh'",
        "1 row without a reading",
    ]


def test_an_actual_reading_replaces_one_that_is_estimated_in_words():
    blocks = stated_block([1]), stated_block([2], quality="ESTIMATED")
    assert periods_of(read(lone_entry(*blocks))) == [("01-01 00:00", "01-01 00:30", 1)]


def test_a_block_that_states_no_unit_is_refused():
    with pytest.raises(BadFile, match="no ReadingType"):
        read(lone_entry(stated_block([1], unit="")))


NOT_FEEDS = {
    "view.html": "<html><body><br><p>21.50&nbsp;</p></body></html>",
    "page.html": "<!doctype html><title>Use</title>",
    "deep.html": "<div>" * 60 + "</div>" * 60,
    "style.xslt": '<!DOCTYPE x [<!ENTITY nbsp "&#160;">]><stylesheet>&nbsp;</stylesheet>',
    "espi.xsd": '<schema><element name="IntervalBlock"/></schema>',
}


def test_what_comes_with_a_feed_is_skipped_and_named():
    others = NOT_FEEDS | {
        "style.css": "td { margin: 0; }",
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0\x81",
    }
    readings = unpacked(zipped(others | {"usage.xml": feed(*stream("a", [1000])).head(9999)}))
    assert periods_of(readings) == [("01-01 00:00", "01-01 01:00", 1)]
    assert [each["file"] for each in readings.skipped] == [f"upload/{n}" for n in sorted(others)]


@pytest.mark.parametrize("name", NOT_FEEDS)
def test_alone_it_is_refused(name):
    with pytest.raises(BadFile, match="without any Green Button readings"):
        unpacked(zipped({name: NOT_FEEDS[name]}))


def test_a_feed_that_is_cut_short_refuses_its_zip():
    whole = feed(*stream("a", [1000])).head(9999)
    with pytest.raises(BadFile, match="cut short"):
        unpacked(zipped({"a.xml": whole, "b.xml": whole[:100]}))
