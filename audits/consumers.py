"""Telling open pages that there is something newer. The socket carries no home's data."""

import asyncio
import logging
from typing import Any, ClassVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django import db

from audits import queries
from households.queries import household_of

logger = logging.getLogger(__name__)

GROUP = "editions"
SECONDS_BETWEEN_LOOKS = 1

current_edition = database_sync_to_async(queries.edition)


async def relay(edition: str) -> None:
    """Fits are made in other processes, so one task here watches for all of the sockets."""
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        try:
            newest = await current_edition()
        except db.Error:
            logger.exception("Could not look for a newer audit")
            continue
        if newest != edition:
            edition = newest
            await get_channel_layer().group_send(GROUP, {"type": "announce", "edition": edition})


class EditionConsumer(AsyncJsonWebsocketConsumer):
    listeners: ClassVar[set[str]] = set()
    relaying: ClassVar[asyncio.Task[None] | None] = None

    async def connect(self) -> None:
        if not await database_sync_to_async(household_of)(self.scope["user"]):
            await self.close()
            return
        await self.channel_layer.group_add(GROUP, self.channel_name)
        edition = await current_edition()
        if not self.listeners:
            EditionConsumer.relaying = asyncio.create_task(relay(edition))
        self.listeners.add(self.channel_name)
        await self.accept()
        await self.announce({"edition": edition})

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(GROUP, self.channel_name)
        self.listeners.discard(self.channel_name)
        if not self.listeners and self.relaying:
            self.relaying.cancel()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Pages only listen."""

    async def announce(self, event: dict[str, str]) -> None:
        await self.send_json({"edition": event["edition"]})
