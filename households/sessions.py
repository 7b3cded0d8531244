"""A stored session holds the address that it was begun with, also before that is confirmed."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from households.models import User


def end_those_of(user: User) -> None:
    _end(
        lambda held: held.get(SESSION_KEY) == str(user.pk) or repr(user.email) in repr(held).lower()
    )


def end_those_without_an_account() -> None:
    known = set(map(str, User.objects.values_list("pk", flat=True)))
    _end(lambda held: held.get(SESSION_KEY) not in known)


def _end(is_over: Callable[[dict[str, Any]], bool]) -> None:
    for session in Session.objects.all():
        if is_over(session.get_decoded()):
            session.delete()
