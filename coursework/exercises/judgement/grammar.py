"""The verdict on a grammar: the shortest string that it gets wrong."""

from collections.abc import Iterator
from itertools import islice
from textwrap import dedent

from coursework.exercises.definition import WriteGrammar, all_strings, run_cell
from coursework.exercises.report import Report, not_attempted
from coursework.grammars import Grammar
from coursework.support import CourseworkError

MAX_NOTES = 2


def judge_grammar(exercise: WriteGrammar, longer: list[str], text: str) -> Report:
    """Return the report on the grammar `text` for `exercise`, tried on all short strings and on
    `longer`.
    """
    given = run_cell(exercise.starter)[exercise.answer_name]
    if not text.strip():
        return not_attempted(exercise, "Write your rules in")
    try:
        grammar = Grammar(text, words=False, warn=False)  # an exercise's alphabet is characters
    except CourseworkError as error:
        message, _, place = str(error).partition("\n")
        details = (("Where", dedent(place)),) if place else ()
        return Report(exercise.name, "raises", message, details=details)
    word = _first_mistake(exercise, grammar, longer)
    if word is None:
        searched = f"every string of up to {exercise.max_length} characters"
        more = ", and some longer ones" if longer else ""
        return Report(exercise.name, None, f"Right on {searched}{more}.")
    if isinstance(given, str) and "".join(text.split()) == "".join(given.split()):
        return not_attempted(exercise, "Find the bug in")
    notes = [*grammar.notes(word, meant=exercise.alphabet)[:MAX_NOTES]]
    other = "ebnf" if grammar.notation == "bnf" else "bnf"
    if notes and _is_right_as(other, exercise, text, longer):
        notes.append(f"Read as {other.upper()}, your rules are right.")
    notes += islice(_lost_letters(exercise, grammar), 1)
    return _failed(exercise, grammar, word, " ".join(notes))


def _lost_letters(exercise: WriteGrammar, grammar: Grammar) -> Iterator[str]:
    """Yield a sentence for each letter that `grammar` has as a name, or in the wrong case."""
    for letter in exercise.alphabet:
        if letter in grammar.terminals:
            continue
        if letter in grammar.rules:
            yield f"`{letter}` has a rule, so it is a name and not a terminal. Rename that rule."
        elif (other := letter.swapcase()) in set(grammar.terminals) - set(exercise.alphabet):
            yield f"Your rules have `{other}`, but the language has `{letter}`."


def _is_right_as(notation: str, exercise: WriteGrammar, text: str, longer: list[str]) -> bool:
    """Return whether `text`, read in `notation`, is right for `exercise` and the strings
    `longer`."""
    try:
        grammar = Grammar(text, notation=notation, words=False, warn=False)
        return _first_mistake(exercise, grammar, longer) is None
    except CourseworkError:
        return False


def _first_mistake(exercise: WriteGrammar, grammar: Grammar, longer: list[str]) -> str | None:
    """Return the first string, short or among `longer`, that `grammar` gets wrong for `exercise`,
    or None.
    """
    alphabet = exercise.alphabet + grammar.alphabet
    found = grammar.disagreement(exercise.accepts, exercise.max_length, alphabet=alphabet)
    if found is not None:
        return found.text
    return next((word for word in longer if grammar.accepts(word) != exercise.accepts(word)), None)


def _failed(exercise: WriteGrammar, grammar: Grammar, word: str, notes: str) -> Report:
    """Return the report that `grammar` is wrong on `word` for `exercise`. Any `notes` replace the
    usual advice.
    """
    derived = grammar.accepts(word)
    named = f"`{word}`" if word.strip() else "the empty string" if not word else f"`{word!r}`"
    if derived:
        message = f"Your grammar derives {named}, which is not in the language."
    else:
        message = f"Your grammar cannot derive {named}, which is in the language."
    # Rules that may have been misread say nothing about the student's recursion.
    code, advice = ("wrong-step", notes) if notes else _diagnose(exercise, grammar, word, derived)
    details = (
        ("String", repr(word)),
        ("Expected", "rejected" if derived else "accepted"),
        ("Yours", "accepted" if derived else "rejected"),
    )
    tree = grammar.parse(word).picture().img if derived else ""
    return Report(exercise.name, code, f"{message} {advice}", (word,), details, exhibit=tree)


def _diagnose(
    exercise: WriteGrammar, grammar: Grammar, word: str, derived: bool
) -> tuple[str, str]:
    """Return a diagnosis and advice for `grammar`, which wrongly accepts `word` if `derived`, and
    otherwise wrongly rejects it.
    """
    if not derived and not grammar.is_recursive:
        return "not-recursive", "No rule leads back to itself, so its strings run out."
    if not any(map(exercise.accepts, all_strings(exercise.alphabet, min(len(word) - 1, 4)))):
        advice = "Start with the alternatives that make the shortest strings."
        return "wrong-base-case", next(iter(grammar.warnings), advice)
    if grammar.warnings:
        return "wrong-step", grammar.warnings[0]
    if derived:
        return "wrong-step", "Its parse tree shows which rules allow it."
    return "wrong-step", "Try deriving it by hand, and see where you get stuck."
