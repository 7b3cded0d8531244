"""Green Button XML: each block of readings, with the type and the meter that its links lead to.

In one dialect, which Duke Energy writes, a block has no links and states these itself, in words.
The feed is parsed as a stream, and only what we use is kept. Its readings wait on disk, since the
links that say whose they are may come last.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from common.tables.errors import BadFile, BadValue, OtherFile, cause_of, quote
from common.tables.limits import HOUSEHOLD
from common.tables.messages import Message
from common.tables.sources import Source
from meters.formats.channels import GAS, GAS_UNITS, Channel, unit_called
from meters.formats.clock import DAY
from meters.formats.intake.periods import Timing
from meters.formats.intake.pipeline import BLANK, Intake
from meters.formats.intake.rows import CORRECTED, ESTIMATE, LANE, MISSING
from meters.formats.intake.spill import InOrder
from meters.formats.options import MAX_ID_LENGTH, Options
from meters.formats.readings import Readings

RESOURCES = ("UsagePoint", "MeterReading", "ReadingType", "IntervalBlock")
RATES = ("tou", "consumptionTier", "cpp")  # of a whole ReadingType, or of one reading
CODES = {"kind", "uom", "commodity", "flowDirection", "accumulationBehaviour", "intervalLength"}
CODES |= {"powerOfTenMultiplier", "defaultQuality", "phase", *RATES}
OWN_FIELDS = ("start", "duration", "value", "quality", *RATES)  # that a reading may state
FIELDS = ("row", "block_start", "place", *OWN_FIELDS)
STATED = ("servicePointId", "serviceType", "unitOfMeasure")  # by a block, in words
FEED_TAG = re.compile(rf"<([\w.-]+:)?(feed|entry|{'|'.join(RESOURCES)})[\s>]".encode())
ABSENT = float("nan")
BLANK_READING = dict.fromkeys(FIELDS, ABSENT)
LONGEST_TEXT = 1000
MAX_XML_DEPTH = 50

NAME = "Green Button XML"
MOST_READINGS = 2 * HOUSEHOLD.readings  # with those that are skipped
WATT_HOURS = 72
POWERS_OF_TEN = {"Wh": 0, "kWh": 3, "MWh": 6}
OTHER_UNITS: dict[float, Message] = {169: GAS, 119: GAS, 42: GAS, 38: Message("of_power")} | {
    code: Message("of_kind", label=unit) for code, unit in [(61, "VA"), (63, "VAr"), (73, "VArh")]
}
OTHER_SERVICES = {1: GAS, 2: Message("of_water")}
SERVICE_WORDS = {"gas": 1, "water": 2}
OTHER_COMMODITIES = {7: GAS, 8: GAS, 9: Message("of_water")}
UNSPECIFIED, FORWARD, NET, REVERSE = 0, 1, 4, 19
REGISTERS = (1, 2, 3, 9, 13, 14)
EDITED_BY_HAND = 7
ESTIMATES = (8, 9, 10, 11, 12)
MEASURED_WORDS = ("actual", "valid", "validated", "verified", "raw")
SINGLE_PHASES = (32, 64, 128, 256, 512)  # C, B, A, S2 and S1. One more is the same to neutral
DIVISIONS = [*RATES, "phase"]  # zero stands for the whole


def is_xml(source: Source) -> bool:
    return bool(re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<", source.head(1000)))


def read(source: Source, readings: Readings, options: Options) -> None:
    """Add the file's electricity to `readings`, and name the rest as skipped."""
    most = min(MOST_READINGS, 2 * options.limits.readings)
    stored = InOrder(FIELDS)
    try:
        entries = _feed_entries(source, stored, most, options.progress)
    except BadFile:
        # A web page or a stylesheet need not be XML that we can parse, but a feed must.
        if FEED_TAG.search(next(source.blocks()).replace(b"\0", b"")):
            raise
        entries = []
    if not any(entry.resource == "IntervalBlock" for entry in entries):
        raise OtherFile(source.name, "xml_no_readings")
    intake = Intake(source.name, readings, options, Timing(options.zone_for("")))
    streams = []
    for stream in _streams(source.name, entries):
        if other := _what_else(stream):
            intake.skipped[other] += stream.size
        else:
            streams.append(stream)
    metered = {id(stream.point) for stream in streams if stream.direction == FORWARD}

    def is_redundant(stream: _Stream) -> bool:
        return stream.direction == NET and id(stream.point) in metered

    counts = Counter[str | None]()
    for stream in filterfalse(is_redundant, streams):
        counts[_meter_id(stream.point)] += sum(block.values for block in stream.blocks)
    intake.expect(counts.values())
    # A link is an address rather than an id, so an id that was given comes first.
    is_given = options.meter and len({id(stream.point) for stream in streams}) == 1
    for stream in streams:
        if is_redundant(stream):
            intake.skipped[Message("of_net_use")] += stream.size
        else:
            _add(stream, stored, None if is_given else _meter_id(stream.point), intake)
    intake.finish(NAME)


@dataclass
class _FeedEntry:
    """One entry of the feed, with its links, codes and readings."""

    row: int
    resource: str = ""
    href: str = ""
    links: list[str] = field(default_factory=list)
    codes: dict[str, float] = field(default_factory=dict)
    stated: dict[str, str] = field(default_factory=dict)
    readings: range = range(0)  # their numbers among all of the feed's
    values: int = 0  # how many of those are not blank


def _feed_entries(
    source: Source, stored: InOrder, most_readings: int, progress: Callable[[float], object]
) -> list[_FeedEntry]:
    """Return the entries that hold one of the RESOURCES, in order, and store their readings."""
    feed = _Feed(most_readings)
    parser = DefusedXMLParser(target=feed)
    feed.listen_to(parser.parser)
    done = 0
    try:
        for block in source.blocks():
            parser.feed(block if done else block.lstrip())
            stored.add(feed.take_readings())
            progress((done := done + len(block)) / source.size)
        parser.close()
        stored.add(feed.take_readings())
    except DefusedXmlException as error:
        raise BadFile(source.name, "xml_entities") from error
    except ParseError as error:
        raise BadFile(source.name, "xml_malformed", error.position[0]) from error
    except (ValueError, LookupError) as error:
        raise BadFile(source.name, cause_of(error), feed.row) from error
    return feed.entries


class _Feed:
    """A parser's target. Prefixes and even namespaces vary, so tags go by their local names."""

    expat: Any

    def __init__(self, most_readings: int) -> None:
        self.entries: list[_FeedEntry] = []
        self.room = most_readings
        self.path: list[str] = [""]
        self.text = ""
        self.entry = _FeedEntry(0)
        self.reading = BLANK_READING.copy()
        self.is_missing = False
        self.readings: list[float] = []  # rows of FIELDS, until they are taken
        self.count = 0
        self.block_start, self.place = ABSENT, 0

    @property
    def row(self) -> int:
        return self.expat.CurrentLineNumber

    def listen_to(self, expat: Any) -> None:
        """Take the tags straight from expat. Passing through ElementTree adds a third."""
        self.expat, expat.ordered_attributes = expat, False
        expat.StartElementHandler, expat.EndElementHandler = self.start, self.end

    def take_readings(self) -> list[float]:
        taken, self.readings = self.readings, []
        return taken

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(name := tag.rpartition("}")[2])
        self.text = ""
        if len(self.path) > MAX_XML_DEPTH:
            raise BadValue("xml_too_deep", most=MAX_XML_DEPTH)
        if name == "IntervalReading":
            where = {"row": self.row, "block_start": self.block_start, "place": self.place}
            self.reading, self.is_missing = BLANK_READING | where, False
        elif name == "entry":
            self.entry = _FeedEntry(self.row)
        elif name == "link":
            self._link(attributes.get("rel"), attributes.get("href", "").strip().rstrip("/"))
        elif name in RESOURCES:
            self._open(name)
        elif name == "interval" and self.entry.stated:  # what follows may be another meter's
            self.entry = _FeedEntry(self.row)
            self._open("IntervalBlock")

    def data(self, text: str) -> None:
        self.text = (self.text + text.strip())[:LONGEST_TEXT]

    def end(self, tag: str) -> None:
        name, parent = self.path.pop(), self.path[-1]
        if name == "IntervalReading":
            self._close_reading()
        elif self.text:
            self._keep(parent, name)
            self.text = ""

    def _close_reading(self) -> None:
        if self.is_missing:
            self.reading["value"] = ABSENT
        self.readings += self.reading.values()
        self.count += 1
        self.place += 1
        entry = self.entry  # whose readings follow each other, since no entry is opened again
        entry.readings = range(self.count - len(entry.readings) - 1, self.count)
        entry.values += not math.isnan(self.reading["value"])
        self._take_room()

    def _keep(self, parent: str, name: str) -> None:
        """Keep the text of the element that has just ended, if it is one that we use."""
        if parent in ("timePeriod", "IntervalReading") and name in OWN_FIELDS:
            self.reading[name] = self._number(name)
        elif (parent, name) == ("interval", "start"):
            self.block_start = self._number(name)
        elif (parent, name) == ("interval", "secondsPerInterval"):
            self.entry.codes["intervalLength"] = self._number(name)
        elif parent == "interval" and name in STATED:
            self.entry.stated[name] = self.text
        elif (parent, name) == ("IntervalReading", "readingQuality"):
            self.is_missing = self.text.casefold() == "missing"
            self.reading["quality"] = 0 if self.text.casefold() in MEASURED_WORDS else ESTIMATES[0]
        elif (parent, name) == ("ReadingQuality", "quality"):
            # Of several, the lowest says how it was made. Zero only says that it is valid.
            given = (self._number(name), self.reading[name])
            self.reading[name] = min((n for n in given if n and not math.isnan(n)), default=0)
        elif parent in ("ReadingType", "ServiceCategory") and name in CODES:
            self.entry.codes[name] = self._number(name)

    def _link(self, relation: str | None, href: str) -> None:
        if relation == "self":
            self.entry.href = href
        else:
            self.entry.links.append(href)
            self._take_room()

    def _open(self, resource: str) -> None:
        self.block_start, self.place = ABSENT, 0
        if self.entry.resource not in ("", resource):
            self.entry = _FeedEntry(self.row)
        if not self.entry.resource:
            self.entry.resource = resource
            self.entries.append(self.entry)
            self._take_room(10)

    def _take_room(self, readings: int = 1) -> None:
        self.room -= readings
        if self.room < 0:
            raise BadValue("xml_too_large")

    def _number(self, name: str) -> float:
        try:
            return float(self.text)
        except ValueError:
            cause = Message("not_a_number")
            raise BadValue("in_cell", column=name, cell=quote(self.text), cause=cause) from None


class _Stream(NamedTuple):
    """One MeterReading's readings."""

    point: _FeedEntry | None
    codes: dict[str, float]
    blocks: list[_FeedEntry]
    unit: str = ""  # in words, if its blocks state it

    @property
    def size(self) -> int:
        return sum(len(block.readings) for block in self.blocks)

    @property
    def direction(self) -> float:
        return self.codes.get("flowDirection", UNSPECIFIED)


def _streams(file: str, entries: list[_FeedEntry]) -> Iterator[_Stream]:
    types = [entry for entry in entries if entry.resource == "ReadingType"]
    if not types:
        yield from _stated_streams(file, entries)
        return
    by_href = {entry.href: entry for entry in types if entry.href}
    points = _owners(entries, "MeterReading", "UsagePoint")
    owners = _owners(entries, "IntervalBlock", "MeterReading")
    nearest_types = _owners(entries, "IntervalBlock", "ReadingType")
    blocks = defaultdict(list)
    for block in entries:
        if block.readings and block.resource == "IntervalBlock":
            blocks[id(owners[id(block)] or nearest_types[id(block)])].append(block)
    for first, *others in blocks.values():
        owner = owners[id(first)]
        linked = [by_href[link] for link in (owner.links if owner else []) if link in by_href]
        kind = next(iter(linked), None if by_href and len(types) > 1 else nearest_types[id(first)])
        if kind is None:
            raise BadFile(file, "xml_no_type", first.row)
        yield _Stream(points.get(id(owner)), kind.codes, [first, *others])


def _stated_streams(file: str, entries: list[_FeedEntry]) -> Iterator[_Stream]:
    """Yield the streams of blocks that state their own meter, service, unit and step."""
    alike = defaultdict(list)
    for block in entries:
        if block.readings and block.resource == "IntervalBlock":
            if "unitOfMeasure" not in block.stated:
                raise BadFile(file, "xml_no_type", block.row)
            words = tuple(block.stated.get(name, "") for name in STATED)
            alike[words, block.codes.get("intervalLength", 0)].append(block)
    points: dict[tuple[str, float], _FeedEntry] = {}
    for ((meter, service, unit), seconds), blocks in alike.items():
        kind = next((code for word, code in SERVICE_WORDS.items() if word in service.casefold()), 0)
        point = _FeedEntry(blocks[0].row, href=meter, codes={"kind": kind})
        codes = {"intervalLength": seconds}
        if (power := POWERS_OF_TEN.get(unit_called(unit) or "")) is not None:
            codes |= {"uom": WATT_HOURS, "powerOfTenMultiplier": power}
        yield _Stream(points.setdefault((meter, kind), point), codes, blocks, unit)


def _owners(
    entries: list[_FeedEntry], resource: str, owned_by: str
) -> dict[int, _FeedEntry | None]:
    """Find each entry's owner by its links or its own address, or else take the one before it."""
    candidates = [entry for entry in entries if entry.resource == owned_by]
    addresses = {link: entry for entry in candidates for link in entry.links if resource in link}
    addresses |= {entry.href: entry for entry in candidates if entry.href}
    owners, latest = {}, next(iter(candidates), None)
    for entry in entries:
        if entry.resource == owned_by:
            latest = entry
        elif entry.resource == resource:
            paths = [entry.href.rsplit("/", levels)[0] for levels in range(3)]
            linked = (addresses[path] for path in [*paths, *entry.links] if path in addresses)
            owners[id(entry)] = next(linked, latest)
    return owners


def _what_else(stream: _Stream) -> Message | None:
    """Return why a stream is skipped, or None for electrical energy that was taken or given."""
    codes, service = stream.codes, stream.point.codes.get("kind") if stream.point else None
    unit = codes.get("uom", 0)
    for others, code in [(OTHER_SERVICES, service), (OTHER_COMMODITIES, codes.get("commodity"))]:
        if code in others:
            return others[int(code)]
    if unit != WATT_HOURS and stream.unit:
        is_gas = GAS_UNITS.fullmatch(stream.unit)
        return GAS if is_gas else Message("of_unit", unit=quote(stream.unit))
    if unit != WATT_HOURS:
        return OTHER_UNITS.get(unit, Message("of_unit_code", number=f"{unit:g}"))
    if stream.direction not in (UNSPECIFIED, FORWARD, NET, REVERSE):
        return Message("of_direction", number=f"{stream.direction:g}")
    return None


def _meter_id(point: _FeedEntry | None) -> str | None:
    """Return the end of its address. A short id like 01 gets its customer's, to be unique."""
    *path, own = point.href.split("/") if point else [""]
    if len(own) < 5 or not re.search(r"\d", own):
        own = "-".join(filter(None, [*path[-2:-1], own]))
    return own[-MAX_ID_LENGTH:] or None


def _add(stream: _Stream, stored: InOrder, meter: str | None, intake: Intake) -> None:
    codes, rows = stream.codes, stored.rows([block.readings for block in stream.blocks])
    intake.skipped[BLANK] += int(rows.value.isna().sum())
    is_net, phase = stream.direction == NET, codes.get("phase", 0) // 2 * 2
    rates = {name: rows[name].fillna(codes.get(name, 0)) for name in RATES}
    rows = rows.assign(**rates, phase=phase if phase in SINGLE_PHASES else 0.0)
    is_register = codes.get("accumulationBehaviour") in REGISTERS
    is_register = is_register and (is_net or not _often_falls(rows))
    # A rate is blank while it does not apply, but without one phase the sum is unknown.
    if is_register or phase not in SINGLE_PHASES:
        rows = rows.dropna(subset="value")
    if rows.empty:
        return
    duration = rows.duration.fillna(codes.get("intervalLength", 0))
    if not is_register:
        duration = duration.mask(duration == 0, codes.get("intervalLength", 0))
    start = rows.start.fillna(rows.block_start + rows.place * duration)
    power = codes.get("powerOfTenMultiplier", 0)
    is_wrong = ~(start.between(DAY, LANE - DAY) & (start + duration).between(DAY, LANE - DAY))
    if is_wrong.any() or not abs(power) <= 12:
        raise BadFile(intake.file, "xml_bad_time", int(rows.row.iloc[is_wrong.argmax()]))
    step = 2 * DAY if is_register else int(min(duration.median(), DAY))
    try:
        number = intake.meter(meter)
    except BadValue as error:
        raise BadFile(intake.file, "in_usage_point", cause=error.message) from error
    which, parts = pd.MultiIndex.from_frame(rows[DIVISIONS]).factorize()
    sent_out = stream.direction == REVERSE
    channels = [
        intake.channel(
            Channel(str(part), sent_out, "Wh", is_register, _layer(step, part), is_net, any(part))
        )
        for part in parts
    ]
    quality = rows.quality.fillna(codes.get("defaultQuality", 0))
    marks = quality.isin(ESTIMATES) * ESTIMATE + (quality == EDITED_BY_HAND) * CORRECTED
    intake.add(
        meter=number,
        channel=np.array(channels)[which],
        row=rows.row,
        start=start.astype(np.int64),
        end=(start + duration).astype(np.int64),
        kwh=rows.value.fillna(0) * 10**power,
        marks=marks.mask(rows.value.isna(), MISSING),
    )


def _layer(step: int, part: tuple[float, ...]) -> tuple[int, ...]:
    """Rank a series, since the same use may come in several steps, both whole and divided.

    Only parts of one division add up. The finer step wins, and then the less divided series.
    """
    is_whole = [code == 0 for code in part]
    return -step, sum(is_whole), *reversed(is_whole)


def _often_falls(rows: pd.DataFrame) -> bool:
    """Return whether a supposed register is really intervals, as some utilities send."""
    falls = (rows.sort_values("start").groupby(DIVISIONS).value.diff() < 0).sum()
    return bool(falls > max(2, len(rows) / 5))
