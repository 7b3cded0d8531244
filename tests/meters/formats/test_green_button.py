import pytest

from meters.formats.errors import BadFile
from meters.formats.sources import Source
from tests.meters.formats.reading import periods_of, read, reasons, rows_of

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
        (feed(), "without any Green Button readings"),
        (feed(*stream("a", ["&a;"]), prolog='<!DOCTYPE feed [<!ENTITY a "1">]>'), "never expand"),
    ],
)
def test_it_names_the_cause(file, message):
    with pytest.raises(BadFile, match=message):
        read(file)


def test_an_entity_cannot_read_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("1000")
    prolog = f'<!DOCTYPE feed [<!ENTITY a SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(BadFile, match="never expand"):
        read(feed(*stream("a", ["&a;"]), prolog=prolog))
