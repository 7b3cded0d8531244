"""The two language models, and what their cosines mean."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

CONFIG, WEIGHTS = "config.json", "model.safetensors"


class Thresholds(NamedTuple):
    worth_suggesting: float
    worth_comparing: float
    likely_duplicate: float
    near_twin: float


@dataclass(frozen=True)
class TextModel:
    name: str  # on huggingface.co
    vocabulary: str  # the file that splits a text into tokens
    languages: str  # those that it was trained on, between spaces
    thresholds: Thresholds  # see benchmarks/similar_questions.py

    @property
    def files(self) -> list[str]:
        return [CONFIG, self.vocabulary, WEIGHTS]

    def reads(self, language: str) -> bool:
        return language.partition("-")[0] in self.languages.split()

    def download_command(self, folder: Path) -> str:
        return f"hf download {self.name} {' '.join(self.files)} --local-dir {folder}"


ENGLISH = TextModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "tokenizer.json",
    "en",
    Thresholds(0.45, 0.55, 0.7, 0.8),
)
MULTILINGUAL = TextModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentencepiece.bpe.model",  # its tokenizer.json would take 280 MB of memory, and this takes 60
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "
    "ms my nb nl pl pt ro ru sk sl sq sr sv th tr uk ur vi zh",
    Thresholds(0.44, 0.7, 0.77, 0.86),
)


def model_for(languages: Collection[str]) -> TextModel:
    """Return the smallest model for a study in these languages."""
    return ENGLISH if all(map(ENGLISH.reads, languages)) else MULTILINGUAL
