"""The staff's menu: a section for each role, and the pages of the one that is in use."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from households.models import Role

SECTIONS: dict[Role, tuple[StrOrPromise, dict[str, StrOrPromise]]] = {
    Role.OPERATOR: (
        _("Operate"),
        {
            "status": _("Status"),
            "checklist": _("Checklist"),
            "study_settings": _("Study"),
            "people": _("People"),
            "admission": _("Admission"),
            "data": _("Data"),
            "weather": _("Weather"),
            "surveys": _("Surveys"),
            "letters": _("Letters"),
            "mailings": _("Reports"),
        },
    ),
    Role.MODERATOR: (
        _("Moderate"),
        {
            "queue": _("Questions"),
            "guessable": _("Guesses"),
            "tips": _("Tips"),
            "learned": _("Findings"),
        },
    ),
    Role.ANALYST: (
        _("Analyse"),
        {
            "analyses": _("Analyses"),
            "fits": _("Models"),
            "forecasts": _("Forecasts"),
            "patterns": _("Patterns"),
            "groups": _("Groups"),
            "trials": _("Trials"),
            "experiments": _("Experiments"),
            "savings_lists": _("Savings"),
            "routing": _("Routing"),
            "careless": _("Quality"),
            "exports": _("Exports"),
            "learned": _("Findings"),
        },
    ),
}


@dataclass(frozen=True)
class Section:
    """One role's pages."""

    title: StrOrPromise
    pages: dict[str, StrOrPromise]  # by the name of their URL

    @property
    def start(self) -> str:
        return next(iter(self.pages))


@dataclass(frozen=True)
class Menu:
    """The sections that a user can open."""

    sections: list[Section]
    current: Section | None


def menu(roles: list[Role], path: str) -> Menu:
    """Return the sections for these roles, and the one that the path is in."""
    sections = [_section(role, roles) for role in SECTIONS if role in roles]
    matching = (each for each in sections if any(is_within(path, page) for page in each.pages))
    return Menu(sections, sections[0] if len(sections) == 1 else next(matching, None))


def _section(role: Role, roles: list[Role]) -> Section:
    """Return a role's section. Progress leads the operator's, or else the analyst's."""
    title, pages = SECTIONS[role]
    is_first = role == (Role.OPERATOR if Role.OPERATOR in roles else Role.ANALYST)
    return Section(title, {"progress": _("Progress"), **pages} if is_first else pages)


def is_within(path: str, page: str) -> bool:
    """Say whether the path is at or below the URL of this name."""
    return path.startswith(reverse(page).rstrip("/"))
