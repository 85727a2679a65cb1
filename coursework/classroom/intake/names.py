"""Comparing people's names, however a file or a platform spells them."""

import re
import unicodedata

# What students add to a file's name, besides the name of the assignment.
FILLER = re.compile(
    r"v\d+|final|new|fixed|updated|corrected|late|copy|(re)?submission|assignment|homework|hw\d*"
)
DATE = re.compile(r"(?<!\d)(20\d\d[_.-][01]\d[_.-][0-3]\d|([0-3]\d[_.-]){2}20\d\d)(?!\d)")


def squashed(text: str) -> str:
    """Only the letters and digits, without case or accents.

    >>> squashed("O'Brien-Núñez, Zoë")
    'obriennunezzoe'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def words_of(name: str) -> list[str]:
    return [word for word in map(squashed, re.split(r"[\s,._-]+", name)) if word]


def spellings(name: str) -> set[str]:
    """A name squashed, with each of its words in turn at the front.

    >>> sorted(spellings("Ada Lovelace"))
    ['adalovelace', 'lovelaceada']
    """
    words = words_of(name)
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def personal_part(filename: str, assignment: str) -> str:
    """The words of a file's name that could be a person's.

    >>> personal_part("Ada_warm-up_FINAL", "warm-up"), personal_part("trees", "trees")
    ('ada', '')
    """
    title = " ".join(words_of(assignment))
    words = f" {' '.join(words_of(DATE.sub(' ', filename)))} ".replace(f" {title} ", " ").split()
    return " ".join(word for word in words if not FILLER.fullmatch(word))


def overlaps(name: str, other: str) -> bool:
    """Whether one name has all the words of the other.

    >>> overlaps("ada", "Lovelace, Ada"), overlaps("Li Na", "Li Wei")
    (True, False)
    """
    fewer, more = sorted((set(words_of(name)), set(words_of(other))), key=len)
    return bool(fewer) and fewer <= more
