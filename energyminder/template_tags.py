"""Tags and filters that every template has."""

import math
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, partial
from html import escape

from django import template
from django.conf import settings
from django.template import Context, defaultfilters
from django.templatetags.static import static
from django.urls import reverse
from django.utils.formats import get_format, number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from audits.audit.explanation import Explanation
from common.charts import Chart, Value
from common.formatting import active_language, grouped, local_pattern, percentage
from energyminder import navigation
from energyminder.setup.middleware import can_open, can_post
from households.mail import subscriptions
from households.models import Translatable, User
from questions.models import Question

register = template.Library()
register.filter(can_open)
register.filter(can_post)
register.filter(percentage)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    sprite = static("vendor/lucide/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.simple_tag(takes_context=True)
def nav_link(context: Context, name: str) -> SafeString:
    """Return a link's attributes, marked as current on any page of its section."""
    return _link(name, is_here=navigation.is_within(context["request"].path, name))


@register.simple_tag(takes_context=True)
def tab_link(context: Context, name: str) -> SafeString:
    """Return a link's attributes, marked as current only on its own page."""
    return _link(name, is_here=context["request"].path == reverse(name))


def _link(name: str, *, is_here: bool) -> SafeString:
    return format_html('href="{}" aria-current="{}"', reverse(name), "page" if is_here else "false")


@register.simple_tag(takes_context=True)
def staff_menu(context: Context) -> navigation.Menu:
    return navigation.menu(context["user"].roles, context["request"].path)


@register.simple_tag
def is_public() -> bool:
    return settings.IS_PUBLIC


@register.simple_tag
def is_demo() -> bool:
    """Say whether this is the demo. It is a tag because error pages have no context processors."""
    return settings.DEMO


@register.filter
def wants_mail(user: User, topic: str) -> bool:
    return subscriptions.wants(user, topic)


@register.filter
def at(mapping: Mapping[object, object], key: object) -> object:
    """Look up a key that is held in a variable."""
    return mapping.get(key)


@register.filter
def lang(row: Translatable) -> str:
    """Return the attribute for an element that holds a row's wording, if that is not the page's."""
    return "" if active_language() in row.wordings else format_html(' lang="{}"', row.language)


@register.filter
def in_language(text: str, language: str) -> str:
    """Mark words within a sentence that are in another language than the page's."""
    if language in ("", active_language()):
        return text
    return format_html('<span lang="{}">{}</span>', language, text)


@register.filter
def words_of(text: str, question: Question) -> str:
    """Mark a text as `in_language` does if it is the question's own: an option, but not Yes."""
    wording = question.worded
    is_own = text in (wording.text, wording.why, *wording.options)
    return in_language(text, wording.language) if is_own else text


@register.filter
def amount(number: float) -> str:
    """Format with thousands separators and at most one decimal."""
    return grouped(number)


@register.filter
def kwh(number: float) -> str:
    """Format energy, in whole numbers from 100 up. Tenths matter for a day, and not for a month."""
    return amount(round(number) if number >= 100 else number)


@register.filter
def percent(share: float) -> int:
    """Return a share in percent, rounded down so that 100 means all of it."""
    return math.floor(100 * share + 1e-6)


@register.filter
def share(number: float) -> str:
    """Format a share as the nearest percentage."""
    return percentage(round(100 * number))


@register.filter(expects_localtime=True)
def written(when: date | None, pattern: str) -> str:
    """Format a date or a time by the reader's version of an English pattern."""
    return defaultfilters.date(when, local_pattern(when, pattern)) if when else ""


@register.filter
def moment(iso: str) -> datetime:
    """Parse an ISO 8601 time."""
    return datetime.fromisoformat(iso)


@register.filter
def day_before(when: datetime) -> date:
    return when.date() - timedelta(1)


@register.filter
def hours(number: float) -> str:
    """Format a duration in hours, or in days from two days up."""
    if number >= 48:
        return _("%(days)s days") % {"days": kwh(number / 24)}
    return _("%(hours)s h") % {"hours": amount(max(number, 0.1))}


@register.filter
def signed(number: float) -> str:
    """Format like `amount`, with a sign unless it rounds to zero."""
    size = amount(abs(number))
    return size if size == "0" else ("+" if number > 0 else "−") + size


@register.filter
def signed_in(number: float, audit: Explanation) -> str:
    """Format like `signed`, with the unit of an audit's cards."""
    if audit.in_percent:
        return percentage(signed(number))
    return _("%(amount)s kWh") % {"amount": signed(number)}


@register.filter
def fixed(number: float | None, places: int) -> str:
    """Format to this many decimals, and None as a dash."""
    return "–" if number is None else number_format(f"{number:z.{places}f}").replace("-", "−")


@register.filter
def interval(ends: tuple[float, float]) -> str:
    """Format both ends to two decimals."""
    return _("%(low)s to %(high)s") % {"low": fixed(ends[0], 2), "high": fixed(ends[1], 2)}


@register.filter
def change(number: float, places: int = 1) -> str:
    """Format with a sign, to this many decimals."""
    return ("+" if round(number, places) > 0 else "") + fixed(number, places)


@register.filter
def size(number: float) -> str:
    """Format with a sign, to three significant digits."""
    digits = Decimal(f"{abs(number):.3g}")
    return ("−" if number < 0 else "+") + number_format(digits, force_grouping=True)


@register.filter
def chance(p: float) -> str:
    """Format a p-value."""
    if p >= 0.001:
        return fixed(p, 4)
    digits, power = f"{p:.1e}".split("e")
    return f"{number_format(digits)}e{fixed(int(power), 0)}"


@register.simple_tag
def table_rows(chart: Chart) -> SafeString:
    """Render a chart's values as table rows.

    As a loop in the template, a month's cells took as long as all the rest of the usage page.
    """
    gap = format_html(' <span class="muted">{}</span>', _("(readings missing)"))
    marked = format_html(" <strong>{}</strong>", _("(highlighted)"))
    marks = {",": get_format("THOUSAND_SEPARATOR"), ".": get_format("DECIMAL_SEPARATOR")}
    cell = partial(_cell, marks=str.maketrans(marks))
    rows = (
        f'<tr><th scope="row">{escape(label)}{gap * is_gap}{marked * is_marked}</th>'
        f"<td>{'</td><td>'.join(map(cell, values))}</td></tr>"
        for label, values, is_gap, is_marked in chart.rows
    )
    return mark_safe("\n".join(rows))


def _cell(value: Value, marks: dict[int, str]) -> str:
    if isinstance(value, tuple):
        low, high = (_cell(end, marks) for end in value)
        return escape(_("%(low)s to %(high)s")) % {"low": low, "high": high}
    return "–" if value is None else f"{value:z,.10g}".translate(marks)
