"""Telling open pages that background work has moved on. A socket carries no home's data."""

import asyncio
import logging
from typing import Any, ClassVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django import db

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 1


class EditionConsumer(AsyncJsonWebsocketConsumer):
    """Sends a page its current edition, and again whenever that changes."""

    listeners: ClassVar[set[str]]
    relaying: ClassVar[asyncio.Task[None]]

    def __init_subclass__(cls) -> None:
        cls.listeners = set()

    @staticmethod
    def edition() -> str:
        raise NotImplementedError

    def is_allowed(self) -> bool:
        raise NotImplementedError

    async def connect(self) -> None:
        if not await database_sync_to_async(self.is_allowed)():
            await self.close()
            return
        await self.channel_layer.group_add(type(self).__name__, self.channel_name)
        edition = await database_sync_to_async(self.edition)()
        if not self.listeners:
            type(self).relaying = asyncio.create_task(self._relay(edition))
        self.listeners.add(self.channel_name)
        await self.accept()
        await self.announce({"edition": edition})

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(type(self).__name__, self.channel_name)
        if self.listeners == {self.channel_name}:
            self.relaying.cancel()
        self.listeners.discard(self.channel_name)

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Pages only listen."""

    async def announce(self, event: dict[str, str]) -> None:
        await self.send_json({"edition": event["edition"]})

    @classmethod
    async def _relay(cls, edition: str) -> None:
        """The work happens in other processes, so one task here watches for all of the sockets."""
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            try:
                newest = await database_sync_to_async(cls.edition)()
            except db.Error:
                logger.exception("Could not look for a newer edition")
                continue
            if newest != edition:
                edition = newest
                message = {"type": "announce", "edition": edition}
                await get_channel_layer().group_send(cls.__name__, message)
