"""Whether an author who types a paraphrase is shown the original, among the 82 RECS questions.

The paraphrases and the translations are model-written, and their pairs model-labelled. The
multilingual model's thresholds are chosen on every other question and reported on the rest.
"""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import django
import numpy as np
import pandas as pd
import psutil
from django.core.management import call_command
from django.utils import timezone, translation

from benchmarks.common import Targets, scratch_study, shared
from benchmarks.replay import encoder, one_thread
from questions.similarity.catalogue import ENGLISH, MULTILINGUAL, Thresholds
from questions.similarity.encoder import Encoder

LANGUAGES = ["en", "fr", "de", "es"]
HERE = Path(__file__).parent


def main() -> None:
    call_command("migrate", verbosity=0)
    one_thread()
    english = pd.read_csv(shared("data/recs2020/questions.csv"), index_col="key").text.rename("en")
    originals = pd.read_csv(HERE / "translated_questions.csv", index_col="key").join(english)
    paraphrases = pd.read_csv(HERE / "paraphrases.csv", index_col="key")
    for model in (MULTILINGUAL, ENGLISH):
        before = psutil.Process().memory_info().rss
        encoder(model)
        print(f"{model.name} adds {(psutil.Process().memory_info().rss - before) >> 20} MB")

    print("\nA study in English")
    start_study(originals, ["en"], encoder())
    report("Spelling alone", paraphrases.en, None)
    shown = report("The model", paraphrases.en, encoder())

    tuning, held_out = paraphrases[::2], paraphrases[1::2]
    chosen = choose_thresholds(originals.drop(held_out.index), tuning)
    print(f"\nChosen: {chosen}\nIn use: {MULTILINGUAL.thresholds}")
    multilingual = encoder(MULTILINGUAL)
    for worded in (LANGUAGES, ["en"]):
        print(f"\nA study in four languages, with its questions worded in {', '.join(worded)}")
        start_study(originals, worded, multilingual)
        for language in LANGUAGES:
            report(f"Paraphrases in {language}", held_out[language], multilingual)
        for language in sorted(set(LANGUAGES) - set(worded)):
            texts = originals[language].drop(tuning.index)
            report(f"Translations into {language}", texts, multilingual)

    targets = Targets()
    targets.check(f"in the top three, in English: {shown} of 50", shown >= 45, "90%")
    targets.exit()


def choose_thresholds(originals: pd.DataFrame, paraphrases: pd.DataFrame) -> Thresholds:
    """Let through nine in ten paraphrases, and above that as many false alarms as in English."""
    encode = encoder(MULTILINGUAL).encode
    stored, typed = (
        np.array([encode(texts[language]) for language in LANGUAGES])
        for texts in (originals, paraphrases)
    )
    own = stored[:, originals.index.get_indexer(paraphrases.index)]
    suggesting = np.quantile(np.einsum("aqd,bqd->abq", typed, own), 0.1)

    different = ~np.eye(len(originals), dtype=bool)
    english = encoder().encode(originals.en)
    passing = [((english @ english.T)[different] < each).mean() for each in ENGLISH.thresholds]
    cosines = np.einsum("apd,bqd->abpq", stored, stored)[..., different]
    # A moderator meets a question in one wording, and routing meets it in all.
    in_queue = np.quantile(cosines.max(axis=1), passing[1:3])
    twin = np.quantile(cosines.max(axis=(0, 1)), passing[3])
    return Thresholds(*np.round([suggesting, *in_queue, twin], 2).tolist())


def start_study(originals: pd.DataFrame, languages: Sequence[str], model: Encoder) -> None:
    from questions.models import Question, Status
    from questions.moderation.queries import questions_in_list, queue_item
    from questions.similarity.operations import compare_new

    Question.objects.all().delete()
    for key, texts in originals.iterrows():
        others = {language: {"text": texts[language]} for language in languages[1:]}
        Question.objects.create(
            key=key, text=texts.en, translations=others, kind="yes_no", status=Status.APPROVED
        )
    compare_new(model, now=timezone.now())
    items = list(map(queue_item, questions_in_list(Status.APPROVED)))
    flagged = sum(bool(each.concerns) for each in items)
    doubled = sum(bool(each.duplicates) for each in items)
    print(f"Of {len(items)} originals, {flagged} have a flag and {doubled} a likely duplicate")


def report(name: str, texts: pd.Series, model: Encoder | None) -> int:
    """Print how these texts fare, and return how often the author is shown the original."""
    from questions.similarity.operations import similar_to

    shown, first, seconds = 0, 0, []
    for key, text in texts.items():
        with translation.override(texts.name):
            started = time.process_time()
            keys = [each.key for each in similar_to(text, model)]
            seconds.append(time.process_time() - started)
        shown, first = shown + (key in keys), first + (keys[:1] == [key])
    in_queue = f", in the queue for {beside_original(texts, model)}" if model else ""
    took = 1000 * statistics.median(seconds)
    print(f"{name}: shown for {shown} of {len(texts)}, first for {first}{in_queue}; {took:.0f} ms")
    return shown


def beside_original(texts: pd.Series, model: Encoder) -> int:
    """Pose the texts, and count those that the moderator's queue shows beside their original."""
    from questions.models import Question, Status
    from questions.moderation.queries import questions_in_list, queue_item
    from questions.similarity.operations import compare_new

    for key, text in texts.items():
        Question.objects.create(key=f"{key}?", text=text, language=texts.name, kind="yes_no")
    compare_new(model, now=timezone.now())
    found = sum(
        each.key[:-1] in {other.question.key for other in queue_item(each).duplicates}
        for each in questions_in_list(Status.PENDING)
    )
    Question.objects.filter(status=Status.PENDING).delete()
    return found


if __name__ == "__main__":
    with scratch_study():
        django.setup()
        main()
