"""The pages that turn mail on and off."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from households.access import signed_in_user
from households.languages.queries import language_of
from households.mail import subscriptions
from households.models import Subscription

PAGES_THAT_OFFER_MAIL = ("answer", "audit", "home_report", "my_trials", "usage")


@require_POST
def subscribe(request: HttpRequest, topic: str) -> HttpResponse:
    if topic not in Subscription.Topic.values:
        raise Http404
    wanted = request.POST.get("wanted") == "yes"
    subscriptions.choose(signed_in_user(request), topic, wanted=wanted)
    messages.success(request, _confirmation(topic, wanted=wanted))
    back = request.POST.get("back", "")
    return redirect(back if back in PAGES_THAT_OFFER_MAIL else "account")


def _confirmation(topic: str, *, wanted: bool) -> str:
    if topic == Subscription.Topic.PAPER:
        posted = _("You may get your home report by post.")
        return posted if wanted else _("We will print no more reports for your home.")
    emailed = _("We will email you. Every message has a link that stops them.")
    return emailed if wanted else _("You will get no more of these emails.")


@login_not_required
@csrf_exempt  # a mail program posts here (RFC 8058), and the signed token is its proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Stop a subscription, on POST only: mail scanners open links, and run a page's scripts."""
    if (subscription := subscriptions.subscription_in(token)) is None:
        raise Http404
    if not request.user.is_authenticated and settings.LANGUAGE_COOKIE_NAME not in request.COOKIES:
        # The email's language, until the switch is used. The middleware ends it with the request.
        translation.activate(language_of(subscription.user))
    if request.method == "POST":
        subscriptions.choose(subscription.user, subscription.topic, wanted=False)
    is_stopped = request.method == "POST" or not subscription.is_on
    return render(request, "households/mail/unsubscribe.html", {"is_stopped": is_stopped})
