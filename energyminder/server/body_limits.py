"""Refusing a body that is too large, before Django takes all of it to disk.

Anyone may send a form. More is taken only by the pages for files, and only from someone whom the
page lets in. To learn that, the page is opened with the sender's headers and without the body.
"""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from common.file_messages import size_in_words
from common.tables.limits import HOUSEHOLD, MB
from energyminder.api.limits import TooLarge
from energyminder.weather import reading as weather_files
from households.middleware import Handler
from households.study import forms as study_forms
from meters.formats import meter_days
from meters.uploads.choices import MAX_UTILITY_BYTES
from modeling.surveys.exports import sheets

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[..., Awaitable[None]]

FORM_BYTES = 1 * MB
TOO_LARGE = "energyminder.too_large"  # in the scope of a request that is to be told so


@dataclass(frozen=True)
class FileLimit:
    """The most bytes that a page for files takes."""

    most: int
    # Up to this much more is still read, so that the form itself refuses and keeps what was typed.
    excess: int = FORM_BYTES


@cache
def file_limits() -> dict[str, FileLimit]:
    """Return the limit of each page that takes files, by its path."""
    return {
        reverse("own:files"): FileLimit(HOUSEHOLD.bytes),
        reverse("utility:files"): FileLimit(MAX_UTILITY_BYTES),
        reverse("v1:feed-list"): FileLimit(MAX_UTILITY_BYTES),
        reverse("surveys"): FileLimit(sheets.LIMITS.bytes),
        reverse("savings_lists"): FileLimit(meter_days.MAX_BYTES),
        reverse("moves"): FileLimit(meter_days.MAX_BYTES),
        reverse("weather"): FileLimit(weather_files.MAX_BYTES),
        reverse("v1:weather"): FileLimit(weather_files.MAX_BYTES),
        reverse("study_settings"): FileLimit(study_forms.MAX_LOGO_BYTES, excess=45 * MB),
    }


def limit_bodies(site: Application) -> Application:
    """Wrap an ASGI application so that it never receives more of a body than is allowed."""

    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        room, received = FORM_BYTES, 0

        async def is_refused(size: int) -> bool:
            nonlocal room
            if size <= room:
                return False
            limit = file_limits().get(scope["path"])
            if limit and size <= limit.most + limit.excess:
                response = await _open(site, scope)
                if response[0]["status"] == HTTPStatus.OK:
                    room = limit.most + limit.excess
                    return False
            else:
                response = await _open(site, {**scope, TOO_LARGE: True})
            response[0]["headers"].append((b"connection", b"close"))
            for message in response:
                await send(message)
            return True

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return {"type": "http.disconnect"} if await is_refused(received) else message

        if not await is_refused(int(dict(scope["headers"]).get(b"content-length", 0))):
            await site(scope, receive_within_limit, send)

    return limited


async def _open(site: Application, scope: Message) -> list[Message]:
    """Return the response that the same sender would get to a GET of the same path."""
    request: asyncio.Queue[Message] = asyncio.Queue()
    request.put_nowait({"type": "http.request"})
    response: list[Message] = []

    async def keep(message: Message) -> None:
        response.append(message)

    await site({**scope, "method": "GET", "query_string": b""}, request.get, keep)
    return response


def too_large_middleware(get_response: Handler) -> Handler:
    """Word the refusal here, where a page has its study, its menu and its policy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if TOO_LARGE not in getattr(request, "scope", {}):
            return get_response(request)
        response = _too_large(request)
        response.status_code = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        return response

    return middleware


def _too_large(request: HttpRequest) -> HttpResponse:
    limit = file_limits().get(request.path)
    problem = _("At most %(size)s can be sent here, so nothing was saved.") % {
        "size": size_in_words(limit.most if limit else FORM_BYTES)
    }
    if request.path.startswith(reverse("api")):
        return JsonResponse({"detail": problem if limit else TooLarge.default_detail})
    if HtmxDetails(request):
        messages.error(request, problem)
        return HttpResponseClientRefresh()
    return render(request, "413.html", {"problem": problem, "takes_files": limit is not None})
