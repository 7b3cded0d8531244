"""Choosing a mailing's meters, drawing its control, and making its reports."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

import numpy as np

from audits.reports.meters import reports_for
from audits.reports.report import converter
from common.period import Period
from common.progress import Progress, part_of
from energyminder.mailings import recipients
from energyminder.models import LeftOut, Mailing, MailingEntry
from meters import queries as meter_queries
from meters.usage.occupancy_periods import OccupancyPeriod
from meters.usage.queries import usage_in_occupancies
from meters.usage.storage import PublishedReadings
from trials.mailings import operations as trial_operations
from trials.mailings import queries as trial_queries

MIN_DAYS = 7
SHEETS_IN_A_PART = 250  # a browser's print preview stalls on many more


def prepare(mailing: Mailing, progress: Progress = lambda share: None) -> list[MailingEntry]:
    """Return the mailing's entries in the order of their meters' ids, and store nothing.

    It sets the mailing's `trial` and `left_out`.
    """
    month, since = Period.month_of(mailing.month), recipients.reachable()
    named = set(mailing.meters)
    asked = [each for each in meter_queries.meters() if not named or each.identifier in named]
    since = {meter.pk: since[meter.pk] for meter in asked if meter.pk in since}
    lacking = _lacking(since, month)
    chosen = [meter for meter in since if meter not in lacking]
    control = _control(mailing, chosen)
    left_out = Counter(lacking.values()) + Counter({LeftOut.REFUSING: len(asked) - len(since)})
    mailing.left_out = dict(left_out)
    progress(0.05)

    printed = {meter: since[meter] for meter in chosen if meter not in control}
    languages = recipients.languages(printed, mailing.language)
    made = reports_for(printed, languages, month, part_of(progress, 0.05, 1))
    reports = {meter: converter.unstructure(report) for meter, report in made}
    entries, count = [], 0
    for meter in asked:
        if meter.pk in reports:
            report, part = reports[meter.pk], count // SHEETS_IN_A_PART + 1
            entries.append(
                MailingEntry(meter=meter, since=since[meter.pk], report=report, part=part)
            )
            count += 1
        elif meter.pk in control:
            entries.append(MailingEntry(meter=meter, since=since[meter.pk]))
    return entries


def _lacking(since: Mapping[int, date], month: Period) -> dict[int, LeftOut]:
    """Return the meters whose readings in the month make no report, and why."""
    meters = list(since)
    stays = [OccupancyPeriod(meter, meter, day) for meter, day in since.items()]
    usage, sent = (
        usage_in_occupancies(meters, stays, PublishedReadings.of(), month, sent_out)
        for sent_out in (False, True)
    )
    # A home with panels may well take nothing from the grid.
    kwh_a_day = np.fmax(usage.kwh_a_day(month), sent.kwh_a_day(month))
    has_too_few = usage.has_day.sum(axis=1) < MIN_DAYS
    is_implausible = ~meter_queries.rulings_on(meters).admit(kwh_a_day)
    return {
        meters[row]: LeftOut.UNREAD if has_too_few[row] else LeftOut.IMPLAUSIBLE
        for row in np.flatnonzero(has_too_few | is_implausible)
    }


def _control(mailing: Mailing, meters: list[int]) -> set[int]:
    """Return the meters to hold back: those of earlier mailings, or else a new draw."""
    if not mailing.hold_back:
        return set()
    if trial := trial_queries.current_trial():
        mailing.trial = trial
        return trial_queries.held_back(trial).intersection(meters)
    one_in = 100 // mailing.hold_back
    return trial_operations.draw_control(meters, one_in=one_in, start=mailing.posted_on)
