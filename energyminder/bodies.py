"""Django takes a request's whole body to disk before any view can refuse it. This refuses first."""

import json
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from django.urls import reverse

from meters.formats.limits import HOUSEHOLD, MB, in_words
from meters.uploads.choices import MAX_UTILITY_BYTES

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

WITHOUT_A_FILE = 5 * MB
FORM_AROUND_A_FILE = 1 * MB


def limit_bodies(application: Callable[..., Awaitable[None]]) -> Application:
    files = {
        reverse("own:files"): HOUSEHOLD.bytes,
        reverse("utility:files"): MAX_UTILITY_BYTES,
        reverse("v1:feed-list"): MAX_UTILITY_BYTES,
    }

    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        limit = files.get(scope["path"], WITHOUT_A_FILE)
        room = limit + FORM_AROUND_A_FILE
        if int(dict(scope["headers"]).get(b"content-length", 0)) > room:
            await _refuse(limit, send)
            return

        async def receive_within_limit() -> Message:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room >= 0:
                return message
            await _refuse(limit, send)
            return {"type": "http.disconnect"}

        await application(scope, receive_within_limit, send)

    return limited


async def _refuse(limit: int, send: Send) -> None:
    body = json.dumps({"detail": f"At most {in_words(limit)} can be sent here."}).encode()
    headers = [(b"content-type", b"application/json"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
