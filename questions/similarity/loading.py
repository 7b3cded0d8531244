"""Loading the language model that suits the study, in a thread so that nothing waits."""

import logging
import threading
import time
from pathlib import Path

from django.conf import settings

from households.queries import current_study
from questions.similarity.catalogue import TextModel, model_for
from questions.similarity.encoder import Encoder

OFF = "off"  # in place of a folder: compare by spelling alone
SECONDS_BETWEEN_TRIES = 3600

logger = logging.getLogger(__name__)


class Loader:
    """The keeper of this process's model. Without a `folder`, it downloads the one it needs."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._wanted: TextModel | None = None
        self._encoder: Encoder | None = None
        self._has_failed = False
        self._turn = threading.Lock()

    def ready(self) -> Encoder | None:
        """Return the model, or None while it loads or if it cannot.

        The first call starts that, as does the first after the study's languages call for the
        other model. The earlier one serves until then.
        """
        if self.folder != OFF:
            self._want(model_for(current_study().languages))
        return self._encoder

    @property
    def is_nearly_ready(self) -> bool:
        """Say whether the model is loading and has not failed so far."""
        return self.folder != OFF and self._encoder is None and not self._has_failed

    def _want(self, model: TextModel) -> None:
        with self._turn:
            if model != self._wanted:
                self._wanted = model
                threading.Thread(target=self._keep_trying, args=[model], daemon=True).start()

    def _keep_trying(self, model: TextModel) -> None:
        while model == self._wanted:
            try:
                loaded = self._load(model)
            except Exception as error:  # the hub, the files and the tokenizers each have their own
                self._has_failed = True
                logger.warning("Questions are compared by spelling alone for now: %s", error)
                time.sleep(SECONDS_BETWEEN_TRIES)
            else:
                with self._turn:
                    if model == self._wanted:
                        self._encoder = loaded
                return

    def _load(self, model: TextModel) -> Encoder:
        if not self.folder:
            return Encoder.from_hub(model, settings.DATA_DIR / "models")
        folder = Path(self.folder).expanduser()
        loaded = Encoder.from_folder(folder)
        if not all(map(loaded.model.reads, model.languages.split())):
            logger.warning(
                "The model in %s reads only English, so other wordings are compared by spelling. "
                "To mend that, run `%s` and restart.",
                folder,
                model.download_command(folder),
            )
        return loaded
