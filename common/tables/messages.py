"""Everything that we say about a file: a code with parameters, and the words for each code.

A message is stored as its code and parameters, and gets its words only when it is shown. So a
code that has been released must keep its entry here, and its parameters.
"""

import gettext
from collections.abc import Callable
from string import Formatter
from typing import Any

import numpy as np

ENGLISH = gettext.NullTranslations()


class Message(dict[str, Any]):
    """A `code` from `WORDS` and its parameters. As a dict, it goes into a JSON field as it is.

    A parameter may be another message, or a list of them. `count` chooses among plurals.
    """

    def __init__(self, code: str, **params: Any) -> None:
        super().__init__(code=code)
        for name, value in params.items():
            self[name] = value.item() if isinstance(value, np.generic) else value

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))

    def __str__(self) -> str:
        return words(self)


def words(
    message: Any,
    translation: Any = ENGLISH,
    write: Callable[[str, Any, str], str] = lambda name, value, spec: format(value, spec),
) -> Any:
    """Return the sentence for a message, which may have come back from JSON.

    Anything else, such as a sentence that an earlier release stored, is returned unchanged.
    Pages call `common.file_messages.in_words`, which gives the reader's `translation`, and its way
    to `write` a parameter.
    """
    if isinstance(message, list):
        return "; ".join(words(each, translation, write) for each in message)
    if not isinstance(message, dict):
        return message
    entry = WORDS[message["code"]]
    if isinstance(entry, str):
        text = translation.gettext(entry)
    else:
        text = translation.ngettext(*entry, message["count"])
    said = {name: words(value, translation, write) for name, value in message.items()}
    return "".join(
        literal + (write(name, said[name], spec or "") if name else "")
        for literal, name, spec, _conversion in Formatter().parse(text)
    )


# These two only mark text, here and in `sources`. They have names that `makemessages` looks for.
def _(text: str) -> str:
    return text


def ngettext(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural


WORDS: dict[str, str | tuple[str, str]] = {
    # Where a cause was found
    "in_file": _("{file}: {cause}"),
    "in_row": _("{file}, row {row}: {cause}"),
    "in_cell": _("{column} {cell} {cause}"),
    "in_nmi": _("the NMI {cell} {cause}"),
    "in_usage_point": _("the UsagePoint's id {cause}"),
    "in_value": _("{cell} {cause}"),
    # Files and archives
    "cannot_open": _("cannot be opened: {detail}."),
    "cannot_parse": _("cannot be read: {detail}."),
    "damaged": _("is damaged or cut short. Download it again."),
    "damaged_workbook": _("is a damaged workbook. Save it again."),
    "empty": _("is empty."),
    "file_too_large": _("is larger than {size}. Split it into several files."),
    "hidden_sheet": _("is a hidden sheet. Unhide it to have it read."),
    "packed_too_deep": _("is packed more than {most} deep. Unpack it first."),
    "packed_unusually": _("is packed in an unusual way. Unpack it first."),
    "password": _("is protected by a password. Unpack it first."),
    "pdf": _("is a PDF. We need a table or XML with the readings."),
    "sheet_too_large": _("has too many cells. Save it as CSV."),
    "too_many_files": _("holds more than {most:,} files."),
    "unpacks_too_large": _("unpacks to more than {size}."),
    "workbook_too_large": _("unpacks to more than {size}. Save it as CSV."),
    # Text and tables
    "column_twice": _("has {times} columns called {name}."),
    "incomplete_header": _("has no header with {missing}. It needs {required}."),
    "line_too_long": _("has a line longer than {size}."),
    "mixed_encodings": _("mixes encodings. Save it as UTF-8."),
    "no_header": _("has no header with {missing}. It begins {line}."),
    "not_text": _("is not a text file. Save it as CSV or xlsx."),
    "open_quote": _("has a quotation mark that is never closed."),
    "row_too_wide": _(
        "has more cells than the header. Put quotes around any cell that holds {separator}."
    ),
    "short_rows": _("has too many rows that are empty, or far shorter than its header."),
    "too_many_cells": _("has more than {most:,} cells."),
    "too_many_columns": _("has more than {most:,} columns."),
    "unknown_encoding": _(
        "is in an encoding that we cannot detect. Say which, or save it as UTF-8."
    ),
    "wrong_encoding": _("is not in {encoding}. Choose another encoding."),
    # Cells
    "control_character": _("has a line break or another control character."),
    "either_mark": _(
        "could be {plain} or {decimal}. Write it as {plain} or {decimal}0. "
        "No other number shows which mark is for decimals."
    ),
    "either_order": _(
        "could have the day or the month first. Write it like 2025-01-31, or say which."
    ),
    "not_a_date": _("is not a date and time. Write it like 2025-01-31 18:30."),
    "not_a_number": _("is not a number."),
    "not_a_period": _("is not a period. Write it like 2025-01-31 18:30 to 2025-01-31 19:00."),
    "not_a_period_number": _("is not the number of a period. The day's first is 1."),
    "not_a_time": _("is not a time of day. Write it like 18:30."),
    "not_days": _("is not a number of days."),
    "not_minutes": _("is not a number of minutes."),
    "not_positive": _("is not above zero."),
    "other_mark": _("does not use {mark} for decimals, as the other numbers do."),
    "other_order": _("has day and month in another order than the other dates."),
    "rounded_id": _("was rounded by a spreadsheet. Save the ids as text."),
    "too_long": _("is longer than {most} characters."),
    "year_out_of_range": _("is not between {first} and {last}."),
    "zone_abbreviation": _("names its zone by an abbreviation. Use an offset like +01:00."),
    # Recognising or describing a table of readings
    "and_more": _("{names} and {more:,} more"),
    "missing_column": _("has no column {name}."),
    "no_data_rows": _("{cause} It has no rows with a date and a number."),
    "no_day_columns": _(
        "has no run of columns that divide a day evenly, such as 00:30, 01:00 and so on."
    ),
    "not_usage_csv": _("has no header with {missing}, which usage.csv needs."),
    "skipped_table": _("holds something else, or the same readings again."),
    "unknown_format": _("is in no format that we know."),
    "with_columns": _("{cause} Its columns are {names}."),
    "with_column_hint": _("{cause} Is there a column for the time, the meter or the kind?"),
    "map_date": _("Say which column has the date."),
    "map_date_only": _("With a day in each row, name only the column of the date."),
    "map_date_parts": _(
        "Instead of a date, give the columns of year, month and day, in that order."
    ),
    "map_end_date": _("An end date goes with a date, a start and an end."),
    "map_period_number": _("Numbered periods need a date and their minutes, and no start or end."),
    "map_rows_per_period": _("A period has 1 to {most} rows."),
    "map_zone": _("The file's own zone must be one such as UTC or Europe/London."),
    "map_kinds": _("Give a column of kinds together with its labels."),
    "map_minutes": _("A period lasts a minute or more."),
    "map_one_direction": _("No column can be both used and sent out."),
    "map_quality": _("Give a column of quality with its labels."),
    "map_readings": _("Say which column has the readings."),
    "map_register_unit": _("A register counts energy."),
    # How a table was guessed
    "columns_used": _("Use is taken from {names}."),
    "columns_sent": _("What was sent to the grid is taken from {names}."),
    "columns_read": _("The amounts are taken from {names}."),
    "rows_used": _("Use is taken from the rows marked {names}."),
    "rows_sent": _("What was sent to the grid is taken from the rows marked {names}."),
    "are_blanks": _("We take {names} for a missing reading."),
    "are_days": _("Each row is a day of {periods} periods. No other column is counted."),
    "are_registers": _("The numbers keep counting up, so we take the rise from each to the next."),
    "in_energy": _("The numbers are in {unit}, which we have turned into kWh."),
    "in_power": _(
        "The numbers are each period's average in {unit}, which we have turned into kWh."
    ),
    "date_from_name": _("The date, {day}, is taken from the file's name."),
    "unit_by_size": _("The file names no unit. Its numbers fit a home as {unit}."),
    "unit_by_others": _("The file names no unit. Its other columns show that it is {unit}."),
    "rows_added": _("Each time has {rows} rows of use, which we add up as separate circuits."),
    "negative_is_blank": _("Use below zero is left out, as a fault of the meter."),
    "negative_is_sent": _("Numbers below zero were sent to the grid."),
    "use_is_negative": _("The file writes use as numbers below zero."),
    "stamps_start": _("Each time in {name} is the start of its period."),
    "stamps_end": _("Each time in {name} is the end of its period."),
    "stamps_assumed": _("We take each time in {name} for the start of its period, as is usual."),
    "table_sent": _("All of {name} was sent to the grid."),
    "zone_stated": _("The file says that its times are in {zone}."),
    # Translators: {why} is a phrase such as "money" or "gas, water or heat".
    "left_out": _("Left out as {why}: {names}."),
    "why_answered": _("you chose"),
    "why_average": _("an average"),
    "why_coarser": _("the same use again, over longer periods"),
    "why_comparison": _("a forecast or a comparison"),
    "why_copy": _("the same use again, in another measure"),
    "why_empty": _("empty or always zero"),
    "why_extreme": _("a highest or lowest value"),
    "why_id": _("an id, a code or a count"),
    "why_in_net": _("already counted in the balance"),
    "why_money": _("money"),
    "why_net": _("the balance of what is already counted"),
    "why_not_energy": _("a measure of something else"),
    "why_not_grid": _("not only what came from the grid"),
    "why_other_fuel": _("gas, water or heat"),
    "why_other_table": _("a second table of the same use"),
    "why_own_supply": _("energy from panels, a battery or a community"),
    "why_part": _("part of what is already counted"),
    "why_power": _("power, beside the energy itself"),
    "why_produced": _("what panels made, which need not have reached the grid"),
    "why_reactive": _("reactive or apparent energy, which is not use"),
    "why_register": _("a running total, beside each period's amount"),
    "why_steps": _("an amount beside the meter's running totals"),
    "why_sum": _("the sum of what is already counted"),
    "why_unnamed": _("numbers that nothing marks as electricity"),
    "no_guess_day_registers": _("Each day's columns seem to be running totals."),
    "no_guess_doubts": _("Too much about this table is unclear for us to guess."),
    "no_guess_energy": _("We found no electricity that was taken from the grid or sent to it."),
    "no_guess_grid": _("The file does not show how much you took from the grid."),
    "no_guess_multiplier": _(
        "The meter's reads have yet to be multiplied by {name}. Add a column of the kWh used."
    ),
    "no_guess_named_date": _(
        "The rows have no date. Put the day of the readings in the file's name."
    ),
    "no_guess_repeats": _("Each time has several rows, and nothing says how they differ."),
    "no_guess_tables": _("It has several tables side by side, with different times."),
    "no_guess_rivals": _("Two of its tables have other readings for the same days."),
    "no_guess_unlike": _("{name} seems to be export, in another layout. Send it on its own."),
    "no_guess_size": _("The numbers fit a home in no unit that we know."),
    "no_guess_times": _("We could not tell when each reading was taken."),
    "no_guess_year_first": _("The dates seem to open with a short year. Write it in four digits."),
    "no_guess_units": _("The columns that look like electricity are in different units."),
    # What a guess may ask, and the answers
    "ask_circuits": _(
        "The file has more than one reading for each time. "
        "Do you have a second circuit or meter, such as for hot water?"
    ),
    "answer_circuits": _("Yes, and they should be added together"),
    "answer_no_circuits": _("No"),
    "ask_dates": _("Which days does this file cover?"),
    "answer_dates": _("{first} to {last}"),
    "ask_year": _("The file has dates such as {cell}. Which days does it cover?"),
    "ask_named_date": _("Only the file's name has a date. Are these the readings of {day}?"),
    "answer_that_day": _("Yes, I used this electricity on that day"),
    "answer_other_day": _("No, they are of another day"),
    "day": _("{day} {month} {year}"),
    "month_1": _("January"),
    "month_2": _("February"),
    "month_3": _("March"),
    "month_4": _("April"),
    "month_5": _("May"),
    "month_6": _("June"),
    "month_7": _("July"),
    "month_8": _("August"),
    "month_9": _("September"),
    "month_10": _("October"),
    "month_11": _("November"),
    "month_12": _("December"),
    "ask_mark": _("The file has numbers such as {cell}. How much is that?"),
    "answer_about": _("About {number}"),
    "ask_production": _("What does {names} show?"),
    "answer_made": _("All that my solar panels made, including what I used myself"),
    "answer_sent": _("Only the electricity that I sent to the grid"),
    "ask_size": _("About how much electricity do you use in a month? A bill will say."),
    "ask_own_use": _("What does {names} count?"),
    "answer_grid": _("Only what I took from the grid"),
    "answer_own_use": _("All that my home used, also from my own panels"),
    "ask_odd_size": _("These readings come to about {kwh:,} kWh a month. Can that be right?"),
    "answer_size_right": _("Yes, that is about right"),
    "answer_size_wrong": _("No, that is far off"),
    "answer_size": _("Nearer {kwh:,} kWh"),
    "ask_solar": _("Do you have solar panels? {names} may be what they sent to the grid."),
    "ask_solar_file": _("Do you have solar panels? These readings are zero at night."),
    "answer_solar": _("Yes, and that is what I sent to the grid"),
    "answer_no_solar": _("No, that is electricity that I used"),
    "ask_negatives": _("Do you have solar panels or a battery? A few readings are below zero."),
    "answer_glitches": _("No, or those readings are faults"),
    "ask_total": _("The file adds up each day's use. What does its row for 12:00 include?"),
    "answer_up_to": _("All that was used up to {time}"),
    "ask_what": _("What does {names} show in this file?"),
    "answer_used": _("The electricity that I used"),
    "answer_other": _("Something else, such as gas"),
    "ask_which_use": _(
        "The file has {names}. Which shows how much your whole home took from the grid?"
    ),
    "ask_which_export": _(
        "The file has {names}. Which shows how much you sent to the grid in all?"
    ),
    "answer_all": _("These added together"),
    "answer_is_sent": _("{other} alone, and {name} is what my solar panels sent to the grid"),
    "answer_only": _("{name} alone"),
    "answer_with_size": _("{answer} (about {kwh:,} kWh a month)"),
    # Readings
    "conflict": _("meter {meter} has another reading for {when} in row {earlier}."),
    "conflict_unnamed": _("the meter has another reading for {when} in row {earlier}."),
    "day_too_wide": _("has more values than its day has periods."),
    "end_not_after_start": _(
        "the end is not after the start. A day ends where the next one begins."
    ),
    "huge_reading": _("the reading is above a billion kWh."),
    "last_days_included": _(
        "the next bill starts a day after this one ends. The end is excluded, so write the "
        "day after a bill's last day, or say that last days are included."
    ),
    "meter_named_late": _("names a meter only from here on."),
    "no_complete_period": _("has no period with a reading on each of its channels."),
    "no_meter": _("names no meter. Give the meter's id."),
    "no_readings": _("has no readings of electricity."),
    "no_usable_readings": _("has no readings of electricity that we can use, only {reasons}."),
    "only_gas": _("holds gas readings, and none of electricity."),
    "period_too_long": _("the period is longer than 400 days."),
    "period_too_short": _("the period is shorter than a minute."),
    "rival_files": _(
        "has other readings than {other} for the same meter and the same times. "
        "Unpack them, and import each for its own meter."
    ),
    "skipped_hour": _(
        "{when} never happened in {zone}: the clocks went forward. "
        "Check the time zone. A file's clock may be fixed, as in UTC or Etc/GMT-10."
    ),
    "too_many_channels": _("has more than {most} kinds of reading."),
    "too_many_labels": _("has more than {most:,} kinds of row in {columns}."),
    "too_many_meters": _("has more than {most:,} meters."),
    "too_many_of_a_meter": _("has more than {most:,} readings of one meter."),
    "too_many_readings": _("has more than {most:,} readings."),
    "too_many_years": _("has more than {most:,} years between its first and last reading."),
    "unknown_length": _("has too few rows to show how long a period is. Give its minutes."),
    # Green Button and NEM12
    "xml_bad_time": _("has a reading without a believable time or multiplier."),
    "xml_entities": _("declares XML entities, which we never expand."),
    "xml_malformed": _("is not well-formed XML. It may be cut short: download it again."),
    "xml_no_readings": _("is XML or HTML without any Green Button readings."),
    "xml_no_type": _("has readings with no ReadingType to give their unit."),
    "xml_too_deep": _("is nested more than {most} deep."),
    "xml_too_large": _("has too many readings. Download a shorter period."),
    "nem12_date": _("{cell} is not a date. NEM12 writes it like 20250131."),
    "nem12_interval": _("the interval length {cell} does not divide a day."),
    "nem12_no_channel": _("has a day before any 200 row."),
    "nem12_range": _("{first} to {last} are not periods of the day above."),
    "nem12_unit": _("channel {suffix} is in {unit}, and not in kWh or Wh."),
    "nem12_values": ngettext(
        "has {count} value, where its 200 row calls for {periods}.",
        "has {count} values, where its 200 row calls for {periods}.",
    ),
    # Rows that were skipped
    "more_reasons": ngettext("{count:,} more kind of row", "{count:,} more kinds of row"),
    # Translators: {which} is a phrase such as "dated in the future" or "of gas".
    "rows": ngettext("{count:,} row {which}", "{count:,} rows {which}"),
    "blank": _("without a reading"),
    "filler": _("with a filler such as -9999, far outside the meter's other readings"),
    "part_missing": _("in which one tariff or phase is missing, so that their sum is unknown"),
    "future": _("dated in the future"),
    "null_periods": _("with periods that have no reading"),
    "of_channel": _("of channel {suffix}"),
    "of_channel_in": _("of channel {suffix}, in {unit}"),
    "of_direction": _("of flow direction {number}"),
    "of_gas": _("of gas"),
    "of_kind": _("of {label}"),
    "of_net_use": _("of net use, beside use itself"),
    "of_power": _("of power (W)"),
    "of_totals": _("of totals"),
    "of_unit": _("of readings in {unit}"),
    "of_unit_code": _("of unit {number}"),
    "of_unnamed_kind": _("of an unnamed kind"),
    "of_water": _("of water"),
    "register_glitch": _("where the register jumped and came back"),
    "register_read_late": _("more than 400 days after the read before"),
    "register_read_once": _("with a register's only read, where it takes two to give a use"),
    "register_reset": _("where the register was reset or replaced, which leaves a gap"),
    "repeat": _("repeating an earlier row"),
    "short_of_total": _("by rate or phase that add up to less than the file's own total"),
    # Storing
    "circuit_alone": ngettext(
        "{count:,} day of a circuit sent without the others, where only their sum is stored "
        "(send them together in one file)",
        "{count:,} days of a circuit sent without the others, where only their sum is stored "
        "(send them together in one file)",
    ),
    "circuit_outdated": ngettext(
        "{count:,} day of a circuit for which a later version or an actual reading is stored",
        "{count:,} days of a circuit for which a later version or an actual reading is stored",
    ),
    "contradiction": ngettext(
        "contradicts most of a week or more of what is stored for meter {ids}. "
        "It may be of a second circuit, or in another unit.",
        "contradicts most of a week or more of what is stored for {count} meters: {ids}. "
        "It may be of a second circuit, or in another unit.",
    ),
    "erased_days": _(
        "{meters:,} of the meters: days that homes had erased, though the totals count them"
    ),
    "import_undone": _("The import was undone before it ended. Please try again."),
    "not_a_home": _("holds {meters} meters, which is more than a home has."),
    "nothing_used": _("changes nothing, since it has only {reasons}."),
    "study_closed": _("The study is closed, and its data and audits no longer change."),
    "zone_changed": _("The study's time zone has just changed. Please try again."),
    # A survey's questions and answers
    "ambiguous_answer": _(
        "means {first} in one language and {second} in another. "
        "Write it in a language in which it has one meaning."
    ),
    "bad_question": _("{column}: {detail}"),
    "columns_differ_in_case": _("two columns differ only in letter case."),
    "household_twice": _("household {name} is already in row {earlier}."),
    "key_reserved": _("the key 'household' is kept for the answers' first column."),
    "key_twice": _("the key {key} is already in row {earlier}."),
    "meaning_changed": _(
        "{key} has answers as {text}, and this row changes its wording, kind, unit or options. "
        "Give the new meaning a new key."
    ),
    "new_language": _(
        "{key} has answers as {text}, and this row has only a wording in another language. "
        "Give the stored wording too, and the new one under {column}."
    ),
    "not_a_level": _("is not one of 1 to 5, {allowed}."),
    "not_allowed": _("is not one of {allowed}."),
    "number_too_large": _("is too large."),
    "options_differ": _(
        "{column} must have the {expected} options of the original, in the same order."
    ),
    "out_of_range": _("is outside the question's range, {range}."),
    "passed_over": _("{file}: passed over, as no question's key: {columns}"),
    "two_wordings": _(
        "text and {column} differ, but are both taken to be in the language {language}. "
        "Give the language of text in a column called language."
    ),
    "unknown_key": _("the column {column} is no question's key. Rename it or remove it."),
    # Weather
    "day_twice": _(
        "is already in row {earlier}, with other values. Give one row for each day, with its means."
    ),
    "in_kelvin": _("looks like kelvin. Give the day's mean in °C."),
    "monthly_weather": _(
        "is the first of a month, as all the others are. Give a row for each day."
    ),
    "no_daily_radiation": _(
        "cannot be a mean over 24 hours in W/m². Divide a day's Wh/m² by 24, its J/cm² by 8.64, "
        "or its kJ/m² by 86.4."
    ),
    "no_daily_temperature": _("cannot be a day's mean in °C. Correct it, or leave the cell empty."),
    "no_weather": _("has no day with a value."),
    "not_celsius": _(
        "and others look like Fahrenheit, or tenths of a degree. Give the day's mean in °C."
    ),
    "part_of_a_day": _(
        "is a second time on the same day. Give one row for each day, with the means of its hours."
    ),
    "radiation_too_low": _(
        "is the highest, which is too low for W/m². Multiply a day's MJ/m² by 11.574, or its "
        "kWh/m² by 41.667. If none was measured, leave the cells empty."
    ),
    "several_weather_tables": _("holds several tables of weather. Send one at a time."),
    "too_far_ahead": _("is more than a year ahead."),
    "too_many_weather_rows": _("has more than {most:,} rows. Give one row for each day."),
    "unlike_stored_weather": _(
        "and the rest look like Fahrenheit beside the stored weather. Give the day's mean in °C. "
        "If the stored weather is wrong, first remove it on the Weather page."
    ),
    # A trial's arms
    "no_control": _("no arm is called 'control'. Its arms are: {arms}."),
    "only_control": _("every meter is in the control, so there is nothing to compare."),
    "too_many_arms": _("there are more than {most} arms. Are the columns swapped?"),
    "two_arms": _("meter {meter} is in another arm in row {earlier}."),
    # The choices of a conjoint
    "choices_all_alike": _("needs both options that were chosen and options that were not."),
    "level_missing": _(
        "{empty} is empty, but {filled} is not. "
        "An option has a level of every attribute, and “neither” has none."
    ),
    "no_attributes": _("has no filled column for an attribute, beside respondent and chosen."),
    "no_choices": _("has no option below its header."),
    "no_column_to_ignore": _("has no column {column} to ignore."),
    "not_0_or_1": _("is not 0 or 1. An option that was not chosen needs a 0."),
    "several_choice_tables": _("holds several tables of choices. Send one at a time."),
    "too_many_levels": _("has more than {most:,} levels in all its attributes."),
    "too_many_levels_of_one": _("has more than {most:,} levels in the column {column}."),
    "too_many_options": _("has more than {most:,} rows, which is the most for {levels:,} levels."),
    # A list of changes
    "changes_after_end": _("the earliest change is on {day}, which is not before the end."),
    "no_changes": _("has no meter below its header."),
    "not_a_day": _("is not a date. Write it like 2025-01-31."),
    "several_lists": _("holds several lists of meters. Send one at a time."),
    "too_many_changes": _("has more than {most:,} rows. Split it into several lists."),
    "unknown_meters": _(
        "the utility has no meter {meter}. Unknown meters: {unknown:,} of {listed:,}. "
        "Ids are text: 007 is not 7."
    ),
    # A survey tool's export
    "no_households": _("has no response with an id in the column {column}."),
    "no_questions": _("has no column that can become a question. {left_out}"),
    "no_responses": _("has a header, but no responses."),
    "not_an_export": _(
        "has no row of headings. Give the survey tool's export as it is saved, as CSV or xlsx."
    ),
    "question_frozen": _(
        "the question {text} has answers or is merged, so its wording, kind and options cannot "
        "change in this way. Leave the column out, or give it another heading."
    ),
    "not_the_starter": _(
        "{key} is a starter question's key, but the column has answers that this starter does not "
        "take. Correct them, or give the column another heading."
    ),
    "several_exports": _("holds several files. Unpack it, and import one export at a time."),
    "stamp_unreadable": _(
        "this household answered more than once, and this row's time cannot be read. "
        "Write it like 2025-01-31 18:30."
    ),
    "stamps_either_order": _(
        "this household answered more than once, and its dates could have the day or the month "
        "first. Write them like 2025-01-31 18:30, or delete the earlier response."
    ),
    "too_many_answers": _(
        "gives more than {questions:,} questions or {cells:,} answers. Export fewer at a time."
    ),
    # Its responses
    # Translators: {which} is a phrase such as "without an id".
    "responses_left_out": ngettext(
        "Left out {count:,} response {which}: row {rows}.",
        "Left out {count:,} responses {which}: rows {rows}.",
    ),
    "response_given_up": _("left unfinished by a household that finished another"),
    "response_of_a_trial": _("marked as a preview, a test, spam or not approved"),
    "response_superseded": _("replaced by a later one of the same household"),
    "response_with_bad_id": _("with an id that is too long or has a line break"),
    "response_without_id": _("without an id"),
    "responses_unfinished": ngettext(
        "{count:,} unfinished response counts as far as it goes: row {rows}.",
        "{count:,} unfinished responses count as far as they go: rows {rows}.",
    ),
    "sheet_passed_over": _("Left out the sheet {name}. Only one sheet is read."),
    "unknown_ids": ngettext(
        "{count:,} id matches no known meter. Ids are text, so 007 is not 7.",
        "{count:,} ids match no known meter. Ids are text, so 007 is not 7.",
    ),
    # Its columns
    "answers_unread": ngettext(
        "{column}: left out {count:,} answer that was written in, or is of another kind.",
        "{column}: left out {count:,} answers that were written in, or are of another kind.",
    ),
    "answers_withheld": ngettext(
        "{column}: left out {count:,} answer that may be somebody's own words. "
        "If it is an option, the Surveys page can bring it in.",
        "{column}: left out {count:,} answers that may be somebody's own words. "
        "If they are options, the Surveys page can bring them in.",
    ),
    "columns_left_out": _("Left out, as {reason}: {columns}"),
    "column_left_out_by_choice": _("the operator's choice"),
    "column_maybe_personal": _("possibly a name, address, place or number that identifies"),
    "column_not_asked": _("data that the survey did not ask for"),
    "column_of_dates": _("dates or times"),
    "column_of_declines": _("a box for giving no answer, whose ticks count as unanswered"),
    "column_of_free_text": _("free text"),
    "column_of_many_options": _("a list of more than 100 options"),
    "column_of_one_option": _("a list of which only one option occurs"),
    "column_of_rankings": _("a ranking"),
    "column_of_rare_answers": _("answers so rare that they may be free text"),
    "column_of_the_tool": _("the survey tool's own data"),
    "column_of_write_ins": _("free text beside a question"),
    "column_personal": _("personal data"),
    "column_sums_up_ticks": _("a repeat of the ticks in the next columns"),
    "column_unanswered": _("a column without answers"),
}
