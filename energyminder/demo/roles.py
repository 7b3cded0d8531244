"""The demo's accounts. None of them has a password."""

from django.utils.translation import gettext_lazy as _

ROLES = {
    "household": (_("Household"), "house", _("Compare a home, answer, ask, and read its audit.")),
    "moderator": (_("Moderator"), "shield-check", _("Review the questions that are waiting.")),
    "analyst": (
        _("Analyst"),
        "flask-conical",
        _("Test which questions predict usage, and export the study."),
    ),
    "operator": (_("Operator"), "settings", _("Manage the study, its people and its meters.")),
}


def email_of(role: str) -> str:
    return f"{role}@simulated.invalid"
