"""What linking knows of a language. It is all data, in languages/<code>.json."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

LANGUAGES = Path(__file__).parent / "languages"
NEVER = "^\\b\\B"


@dataclass(frozen=True, kw_only=True)
class Language:
    """The defaults serve a language with no file: ISO dates, plain numbers and no demonyms."""

    articles: str = NEVER
    """A regular expression, like `possessive`, for what is no part of a name."""
    possessive: str = NEVER
    fold_accents: bool = False
    full_name: str = " "
    """A regular expression for the names that are long enough to be distinctive."""
    conjunctions: Sequence[str] = ("&",)
    disambiguation: str = "disambiguation"
    """The qualifier in the titles of disambiguation pages."""
    topic_titles: str = NEVER
    """A regular expression for titles about a place that are not the place: "Siege of Boston"."""
    given_names: str = ""
    """Common ones, like `family_names`, in lower case with spaces between them."""
    family_names: str = ""
    countries: Mapping[str, str] = field(default_factory=dict)
    """The demonyms of each country or region, with commas between them."""
    country_synonyms: Mapping[str, str] = field(default_factory=dict)
    demonym_senses: Mapping[str, str] = field(default_factory=dict)
    """How to name a demonym's other senses, such as "{} language"."""
    months: Sequence[str] = ()
    """A regular expression for each month."""
    date_prefix: str = ""
    """A regular expression for the words that may open any date, such as "early"."""
    dates: Sequence[str] = (r"(?P<year>\d{3,4})",)
    """Regular expressions over lower-case text, with the groups that `values.py` lists."""
    eras: Mapping[str, int] = field(default_factory=dict)
    """The year before each era's first."""
    number_words: Mapping[str, int] = field(default_factory=dict)
    multipliers: Mapping[str, int] = field(default_factory=dict)
    digits: str = r"\d+"
    """A regular expression for a number. Commas and spaces in it are dropped."""

    def word_senses(self) -> Iterator[tuple[str, str, str, bool]]:
        """Each word for a country: a sense, the name of that sense, and whether it is a demonym."""
        for country, demonyms in self.countries.items():
            for name in filter(
                None, (country, *self.country_synonyms.get(country, "").split(", "))
            ):
                yield name, "country", country, False
            for demonym in demonyms.split(", "):
                yield demonym, "country", country, True
                for sense, pattern in self.demonym_senses.items():
                    yield demonym, sense, pattern.format(demonym), True


@cache
def load_language(code: str) -> Language:
    files = {path.stem: path for path in LANGUAGES.glob("*.json")}
    return Language(**json.loads(files[code].read_bytes())) if code in files else Language()
