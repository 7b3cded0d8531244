"""What a new operator has to do, in order. A step is done when the study's data says so."""

from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from households.consent.queries import languages_without_a_wording
from households.models import Household, Study, User
from households.models.study import DEFAULT_NAME
from households.queries import staff
from meters.models import Occupancy
from meters.queries import invitations, published_imports
from tariffs.queries import offered
from weather import queries as weather_queries


@dataclass(frozen=True)
class Step:
    """One item of the operator's checklist."""

    title: str
    hint: str
    is_done: bool
    url: str = ""  # none for what is set outside the pages
    is_optional: bool = False
    button: str = ""  # that posts to the URL


def steps(study: Study, operator: User) -> list[Step]:
    return [*_the_study(study), *_the_site(study, operator), *_the_households()]


def _the_study(study: Study) -> list[Step]:
    form = reverse("study_settings")
    return [
        Step(
            _("Name the study"),
            _("It heads every page, email and letter."),
            study.name != DEFAULT_NAME,
            f"{form}#id_name",
        ),
        Step(
            _("Give a contact"),
            _("Whom households ask for help, and about their data."),
            bool(study.contact),
            f"{form}#id_contact",
        ),
        Step(
            _("Confirm the time zone"),
            _("Days begin in %(zone)s. The first readings lock it.") % {"zone": study.zone.key},
            bool(study.chosen_zone) or study.time_zone_locked,
            f"{form}#id_time_zone",
        ),
        Step(
            _("Add your logo"),
            _("People trust a letter from someone they know."),
            study.logo_id is not None,
            f"{form}#id_new_logo",
            is_optional=True,
        ),
        Step(
            _("Set the price of a kWh"),
            _(
                "Pages then show money too. Check the currency even if you set no price: "
                "households enter their own prices in %(currency)s."
            )
            % {"currency": study.currency},
            offered().exists(),
            f"{form}#id_price_per_kwh",
            is_optional=True,
        ),
        _the_consent_text(study),
    ]


def _the_consent_text(study: Study) -> Step:
    hint = _("Show it to your privacy officer, and save it once you agree.")
    if lacking := languages_without_a_wording():
        hint = _(
            "The text has no wording in: %(names)s. Those readers are shown another language, "
            "and are told so."
        ) % {"names": ", ".join(lacking)}
    is_done = study.consent_checked_at is not None and not lacking
    return Step(_("Check the consent text"), hint, is_done, reverse("consent_text"))


def _the_site(study: Study, operator: User) -> list[Step]:
    return [
        Step(
            _("Put the site on the internet"),
            _("It is at %(url)s.") % {"url": settings.SITE_URL}
            if settings.IS_PUBLIC
            else _(
                "Set ENERGYMINDER_URL to its https address, as the manual's Deploying page shows."
            ),
            settings.IS_PUBLIC,
        ),
        Step(
            _("Send a test email"),
            _("It goes to %(email)s.") % {"email": operator.email}
            if settings.SENDS_MAIL
            else _("Set EMAIL_URL first. Without mail, nobody can reset their own password."),
            settings.SENDS_MAIL and study.mail_tested_at is not None,
            reverse("send_test_mail") if settings.SENDS_MAIL else "",
            is_optional=True,
            button=_("Send"),
        ),
        Step(
            _("Protect your sign-in"),
            _("A code from your phone as well as your password."),
            operator.has_second_factor,
            reverse("mfa_index"),
            is_optional=True,
        ),
        Step(
            _("Add your staff"),
            _("Moderators, analysts, and a second operator in case you are away."),
            staff().exclude(pk=operator.pk).exists(),
            reverse("people"),
            is_optional=True,
        ),
    ]


def _the_households() -> list[Step]:
    has_readings = published_imports().filter(owner=None).exists()
    linked = Occupancy.objects.exclude(household__user=None)
    return [
        Step(
            _("Import readings"),
            _("The utility's. Without one, households bring their own."),
            has_readings,
            reverse("utility:files"),
            is_optional=True,
        ),
        Step(
            _("Add the weather"),
            _("Homes then see what goes on heating, and how much of a change was the weather."),
            weather_queries.last_day() is not None,
            reverse("weather"),
            is_optional=True,
        ),
        Step(
            _("Import a survey"),
            _("If households have already answered one in another tool."),
            Household.objects.exclude(survey_id="").exists(),
            reverse("surveys"),
            is_optional=True,
        ),
        Step(
            _("Print the invitations"),
            _("A letter with a QR code for each meter."),
            invitations().exists() or linked.exists(),
            reverse("letters"),
            is_optional=not has_readings,
        ),
    ]
