"""Whether the extra `neural` is there. Asking does not load it."""

from importlib import invalidate_caches
from importlib.util import find_spec

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

HOW_TO_ADD = _(
    "Neural networks need PyTorch and Captum, which are not installed. The operator adds them "
    "with “make neural”, or as the manual's page on neural networks describes."
)


def is_installed() -> bool:
    invalidate_caches()  # it may have been added while the server runs
    return all(map(find_spec, ["torch", "captum"]))


def require() -> None:
    """Refuse, with how to add the extra, unless it is installed."""
    if not is_installed():
        raise ValidationError(HOW_TO_ADD)
