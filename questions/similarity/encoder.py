"""The language model that turns a question into a vector. It runs on this machine."""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from questions.similarity.catalogue import CONFIG, ENGLISH, MULTILINGUAL, WEIGHTS, TextModel

Vectors = NDArray[np.float32]
Tokenizer = Callable[[str], list[int]]

MAX_TOKENS = 512  # as many positions as the models have
IDLE_SECONDS = 20


class Encoder:
    """A model that is known to load. It is in memory only while in use, and shortly after."""

    def __init__(self, model: TextModel, files: dict[str, Path], source: str) -> None:
        self.model = model
        self.source = source  # vectors compare only with those from the same source
        self._files = files
        self._embed: Callable[[str], Vectors] | None = None
        self._unloading: threading.Timer | None = None
        self._turn = threading.Lock()
        self.encode(["Do the files fit together?"])

    @classmethod
    def from_hub(cls, model: TextModel, downloads: Path) -> Self:
        """Load a model, after downloading those of its files that are not here yet."""
        files = {name: _download(model, name, downloads) for name in model.files}
        return cls(model, files, model.name)

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        """Load whichever of the two models an operator has put in a folder."""
        model = MULTILINGUAL if (folder / MULTILINGUAL.vocabulary).exists() else ENGLISH
        files = {name: folder / name for name in model.files}
        if missing := [name for name, path in files.items() if not path.exists()]:
            raise FileNotFoundError(
                f"{folder} lacks {', '.join(missing)}. An ONNX file is not read. For a study in "
                f"English, run `{ENGLISH.download_command(folder)}`; for any other, "
                f"`{MULTILINGUAL.download_command(folder)}`."
            )
        return cls(model, files, f"{model.name} in {folder}")

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text, so that the product of two is their cosine."""
        with self._turn:
            embed = self._embed = self._embed or self._load()
            if self._unloading:
                self._unloading.cancel()
            self._unloading = threading.Timer(IDLE_SECONDS, setattr, [self, "_embed", None])
            self._unloading.daemon = True
            self._unloading.start()
        return np.array([embed(text) for text in texts], np.float32)

    def _load(self) -> Callable[[str], Vectors]:
        from questions.similarity.bert import Bert  # here, so that other processes pay nothing

        bert = Bert(self._files[CONFIG], self._files[WEIGHTS])
        load_tokenizer = _word_pieces if self.model == ENGLISH else _sentence_pieces
        tokenize = load_tokenizer(self._files[self.model.vocabulary])
        return lambda text: bert.embed(tokenize(text))


def _download(model: TextModel, name: str, downloads: Path) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # one plain stream needs the least memory
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = try_to_load_from_cache(model.name, name, downloads)
    if isinstance(kept, str):
        return Path(kept)
    return Path(hf_hub_download(model.name, name, cache_dir=downloads))


def _word_pieces(vocabulary: Path) -> Tokenizer:
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return lambda text: tokenizer.encode(text).ids


def _sentence_pieces(vocabulary: Path) -> Tokenizer:
    import sentencepiece

    tokenizer = sentencepiece.SentencePieceProcessor(model_file=str(vocabulary))
    # The model numbers its four special tokens first, and so every other piece one higher.
    start, end, unknown = 0, 2, 3

    def tokenize(text: str) -> list[int]:
        pieces = tokenizer.encode(text)[: MAX_TOKENS - 2]
        return [start, *(piece + 1 if piece else unknown for piece in pieces), end]

    return tokenize
