"""Descriptions of tables, kept so that the next file with the same header needs none."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import cattrs
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from common.file_messages import in_words
from common.tables.errors import BadValue
from common.tables.sources import Source
from households.models import Household
from meters.formats import detection
from meters.formats.layouts.mapping import ColumnMapping
from meters.formats.options import Options
from meters.models import SavedMapping

LONGEST_NAME = 80

_converter = cattrs.Converter(detailed_validation=False)  # so that a BadValue comes out as it is


def from_values(values: Mapping[str, Any]) -> ColumnMapping:
    """Return the mapping with these fields. Raises ValidationError if it describes no table."""
    try:
        return _converter.structure(values, ColumnMapping)
    except BadValue as error:
        raise ValidationError(in_words(error.message), error.code) from error


def saved_for(owner: Household | None) -> dict[str, ColumnMapping]:
    """Return mappings by name: a household's own before the utility's, and newer before older."""
    saved = SavedMapping.objects.filter(Q(owner=None) | Q(owner=owner)).order_by("-pk")
    found: dict[str, ColumnMapping] = {}
    for each in sorted(saved, key=lambda each: each.owner_id is None):
        found.setdefault(each.name, from_values(each.fields))
    return found


def check_name(name: str) -> None:
    if not 0 < len(name.strip()) <= LONGEST_NAME:
        raise ValidationError(_("A mapping's name has 1 to 80 characters."))


def save(name: str, options: Options, example: Source, *, owner: Household | None) -> None:
    """Keep these options' mapping with their zone and date order. It replaces one of that name."""
    if (mapping := options.mapping) is None:
        return
    table = detection.sample(example, options)
    mapping = replace(
        mapping,
        zone=options.zone.key if options.zone else "",
        day_first=mapping.day_first if options.day_first is None else options.day_first,
        decimal=options.decimal or mapping.decimal,
        header=table.heading.names if table else (),
    )
    SavedMapping.objects.filter(owner=owner, name=name.strip()).delete()
    SavedMapping.objects.create(owner=owner, name=name.strip(), fields=cattrs.unstructure(mapping))
