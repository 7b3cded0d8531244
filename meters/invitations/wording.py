"""The letter's text in each language: the operator's, or else the default."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from households.models import Study

DEFAULT_TEXT = _(
    "Dear resident,\n\n"
    "Why does one home use more electricity than another? We invite you to find out with your "
    "neighbours.\n\n"
    "See your home's use beside others, answer a few quick questions, and get an audit that "
    "explains your use. It takes about five minutes.\n\n"
    "Taking part is free, and your choice. Other households never see your readings or answers, "
    "and you can leave and delete your data at any time."
)


def default_text(language: str) -> str:
    with translation.override(language):
        return str(DEFAULT_TEXT)


def letter_text(study: Study, language: str) -> str:
    return study.wordings.get(language, {}).get("letter_text") or default_text(language)
