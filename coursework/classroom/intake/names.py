"""Comparing people's names, however a file or a platform spells them."""

import re
import unicodedata

# What students add to a file's name, besides the name of the assignment.
FILLER = re.compile(
    r"v\d+|final|new|old|fixed|updated|corrected|late|copy|(re)?submissions?|assignment|homework"
    r"|hw\d*|checkpoint"
)
DATE = r"(?<!\d)(?:20\d\d[_.-][01]\d[_.-][0-3]\d|(?:[0-3]\d[_.-]){2}20\d\d)(?!\d)"
# What a browser or a file manager adds to the name of a second file.
COPY_NUMBER = r" ?\(\d+\)$|-Copy\d+$"


def squashed(text: str) -> str:
    """Return the letters and digits of `text`, without case or accents.

    >>> squashed("O'Brien-Núñez, Zoë")
    'obriennunezzoe'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def words_of(name: str) -> list[str]:
    """Return the words of `name`, each one squashed."""
    return [word for word in map(squashed, re.split(r"[\s,._-]+", name)) if word]


def spellings(name: str) -> set[str]:
    """Return `name` squashed, with each of its words in turn at the front.

    >>> sorted(spellings("Ada Lovelace"))
    ['adalovelace', 'lovelaceada']
    """
    words = words_of(name)
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def personal_part(filename: str, title: str) -> str:
    """Return the words of `filename` that could be a person's name. `title` is the assignment's.

    >>> personal_part("Ada_warm-up_FINAL (1)", "warm-up"), personal_part("trees", "trees")
    ('ada', '')
    """
    text = " ".join(words_of(re.sub(f"{DATE}|{COPY_NUMBER}", " ", filename)))
    words = f" {text} ".replace(f" {' '.join(words_of(title))} ", " ").split()
    return " ".join(word for word in words if not FILLER.fullmatch(word))


def could_be_same(name: str, other: str) -> bool:
    """Return whether one of two names has every word of the other, as any name has of "".

    >>> could_be_same("ada", "Lovelace, Ada"), could_be_same("Li Na", "Li Wei")
    (True, False)
    """
    fewer, more = sorted((set(words_of(name)), set(words_of(other))), key=len)
    return fewer <= more
