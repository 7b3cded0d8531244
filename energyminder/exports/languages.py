"""What an export says about languages: each text's other wordings, and what each home reads."""

from collections import Counter
from collections.abc import Iterable, Sequence

from common.privacy_gate import is_crowd
from households.languages.queries import language_of, name_of
from households.models import Translatable
from households.queries import participants


class Translations:
    """The columns, such as `text_fr`, for the wordings that some rows have beside the original."""

    def __init__(self, rows: Iterable[Translatable], fields: Sequence[str]) -> None:
        languages = sorted({language for row in rows for language in row.translations})
        self._columns = {f"{name}_{each}": (name, each) for each in languages for name in fields}

    @property
    def meanings(self) -> dict[str, str]:
        """Return each column's name, with its description in the codebook."""
        return {
            column: f"As {name}, in {name_of(language)}"
            + (" and in the same order" if name == "options" else "")
            + ". Empty where that is the original's language, or there is no such wording"
            for column, (name, language) in self._columns.items()
        }

    def cells(self, row: Translatable) -> list[str]:
        found = (row.translations.get(at, {}).get(name, "") for name, at in self._columns.values())
        return ["|".join(each) if isinstance(each, list) else each for each in found]


def of_households() -> dict[int, str]:
    """Return the language of each participant with a login, unless few homes share it.

    Neighbours know who reads a rare language. The next rarest are left out with it, until an empty
    cell stands for a crowd too.
    """
    joined = participants().exclude(user=None).select_related("user")
    read = {household.pk: language_of(household.user) for household in joined}
    counts, hidden = Counter(read.values()), 0
    for language, homes in sorted(counts.items(), key=lambda pair: pair[::-1]):
        if not is_crowd(homes) or (hidden and not is_crowd(hidden)):
            hidden += counts.pop(language)
    return {pk: language for pk, language in read.items() if language in counts}
