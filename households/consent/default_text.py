"""What a new study asks households to agree to. The operator can rewrite it."""

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

_USES = _(
    "We store your email address, your answers, the tips that you mark, and the readings that "
    "you link or add.\n"
    "We use them to compare your home with others and to learn what goes with using more or "
    "less electricity.\n"
    "If your meter is read by the hour, we may guess things from it, such as how you cook. "
    "Only you see such a guess.\n"
    "To learn what helps, we may show messages, or other versions of a page, to homes that are "
    "drawn at random. You can leave any such trial.\n"
    "We may post your home a report of its meter's readings, which our staff print. "
    "You can turn that off.\n"
    "Other households never see your name, answers or readings. They see only figures for "
    "groups of at least 15 homes, and any question of yours that we approve, without your name.\n"
    "The people who run the study can see its data. They publish only results for groups."
)
HOURS_CLAUSE = _(
    "The study's researchers may download your readings hour by hour, with a code in place of "
    "your name. Such readings can show when you are at home."
)
_RIGHTS = _(
    "You can skip any question and change any answer. We keep a record of changes, "
    "of when each question was shown and answered, and of whether you have seen your audit and "
    "come back.\n"
    "Taking part is your choice. Under Account you can download your data, withdraw, or delete "
    "it all, at any time. Otherwise it is erased a set time after the study closes."
)
DEFAULT_TEXT = format_lazy("{}\n{}\n{}", _USES, HOURS_CLAUSE, _RIGHTS)
