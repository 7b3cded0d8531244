"""This process's language model, which loads in the background so that nothing waits for it."""

import logging
import threading
import time

from django.conf import settings

from questions.likeness.encoder import HUB_MODEL, Encoder

logger = logging.getLogger(__name__)

OFF = "off"
SECONDS_BETWEEN_TRIES = 3600


class Loader:
    def __init__(self, source: str) -> None:
        self.source = source
        self._encoder: Encoder | None = None
        self._has_failed = False
        self._turn = threading.Lock()

    def ready(self) -> Encoder | None:
        """None while it loads, and if it cannot. The first call starts the loading."""
        if self.source != OFF and self._turn.acquire(blocking=False):
            threading.Thread(target=self._keep_trying, daemon=True).start()
        return self._encoder

    @property
    def is_nearly_ready(self) -> bool:
        return self.source != OFF and self._encoder is None and not self._has_failed

    def _keep_trying(self) -> None:
        while self._encoder is None:
            try:
                self._encoder = Encoder(self.source, settings.DATA_DIR / "models")
            except Exception as error:  # the hub, the files and ONNX each have their own kinds
                self._has_failed = True
                logger.warning("Questions are compared by spelling alone for now: %s", error)
                time.sleep(SECONDS_BETWEEN_TRIES)


loader = Loader(settings.TEXT_MODEL or HUB_MODEL)


def encoder() -> Encoder | None:
    return loader.ready()
