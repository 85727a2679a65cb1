"""Type a grammar, and question it."""

import re
from collections.abc import Iterator
from itertools import count, islice

import ipywidgets
from IPython.display import DisplayHandle, display

from coursework import grammars
from coursework.grammars.writer import runs, visible
from coursework.support import TextError, first_few, require_choice, require_text
from coursework.widgets.base import Code, Explorer, Note, Part, as_html

VIEWS = ("Parse tree", "Derivation", "Strings", "Syntax graph", "Ambiguity")
OWN_GRAMMAR = "Your own"
SET_AS_EXERCISES = (grammars.BALANCED, grammars.POSTFIX)
EXAMPLES = {name: text for name, text in grammars.STANDARD.items() if text not in SET_AS_EXERCISES}
EMPTY_SIGNS = frozenset("λΛɛεϵ")  # each is the empty string, unless it is a terminal
MAX_STRINGS = 30
MAX_SENTENCES = 12
MAX_LENGTH = 8
MAX_ROWS = 14
KEEP = "Running this cell again discards your rules. To keep them, copy this code into a cell."


class GrammarWorkbench(Explorer):
    """Edit a grammar, and see its parse trees, derivations, strings, graph and ambiguity."""

    title = "Grammar workbench"

    def __init__(
        self, grammar: str = grammars.ANBN, text: str = "AABB", show: str = "Parse tree"
    ) -> None:
        names = {rules: name for name, rules in EXAMPLES.items()}
        self.examples = {OWN_GRAMMAR: require_text(grammar, "grammar"), **EXAMPLES}
        self.originals = set(self.examples.values())
        self.stills: list[DisplayHandle] = []
        chosen = names.get(grammar, OWN_GRAMMAR)
        self.example = self.menu("Grammar", list(self.examples), chosen, self.load_example)
        self.view = self.menu("Show", VIEWS, require_choice(show, "show", VIEWS))
        rules = ipywidgets.Textarea(grammar, description="Rules", rows=_rows(grammar))
        self.rules = self.watch(rules, self.edit)
        self.text = self.text_box("String", require_text(text, "text"))
        self.reset = self.button("Reset", self.reset_example)
        super().__init__([self.example, self.reset], [self.rules], [self.text, self.view])

    def edit(self) -> None:
        """Store the edited rules under the chosen menu entry, and resize their box to fit."""
        self.examples[self.example.value] = self.rules.value  # so that looking away loses nothing
        self.rules.rows = _rows(self.rules.value)

    def load_example(self) -> None:
        """Put the grammar that is chosen in the menu into the box of rules."""
        self.rules.value = self.examples[self.example.value]

    def reset_example(self) -> Note:
        """Bring back the chosen built-in grammar, and keep the edited one in the menu."""
        name = self.example.value
        edited = next(key for n in count(1) if (key := f"{name}, edit {n}") not in self.examples)
        self.examples |= {edited: self.rules.value, name: EXAMPLES[name]}
        self.example.options = list(self.examples)
        self.example.value = name
        self.load_example()
        return Note(f"Your version is now in the menu, as “{edited}”.")

    def still(self) -> str:
        """Return static HTML of the rules and the current scene, for readers with no kernel."""
        return as_html([Code(self.rules.value.strip()), *self.parts], still=True)

    def display_still(self) -> None:
        """Add a static copy of the workbench to the cell's output, and keep it for later
        updates."""
        self.stills.append(display(self.still_bundle(), raw=True, display_id=True))

    def draw(self) -> None:
        """Show the scene with code to copy for each edited grammar, and update the static
        copies."""
        self.reset.disabled = self.rules.value == EXAMPLES.get(self.example.value, self.rules.value)
        typed = [rules for rules in self.examples.values() if rules not in self.originals]
        if cells := [Code(self._cell(rules)) for rules in typed if rules.strip()]:
            self.parts += [Note(KEEP), *cells]
        super().draw()
        for still in self.stills:
            still.update(self.still_bundle(), raw=True)

    def _cell(self, rules: str) -> str:
        """Return Python code that reopens the workbench with `rules` and the current string and
        view.
        """
        escaped = re.sub(r'\\|"(?="|\Z)', r"\\\g<0>", rules)  # what would break the triple quotes
        others = f"{self.text.value!r}, {self.view.value!r}"
        return f'widgets.GrammarWorkbench("""{escaped}""", {others})'

    def scene(self) -> Iterator[Part]:
        """Read the typed grammar, and yield its warnings, the chosen view and how it was read."""
        grammar = grammars.Grammar(self.rules.value, warn=False)
        yield from (Note(warning, "bad") for warning in grammar.warnings)
        notes = grammar.notes()
        try:
            yield from self._answer(grammar)
        except TextError as error:
            problem, *others = error.message.split("\n")
            yield Note(str(TextError(problem, error.text, error.position)), "bad")
            notes = tuple(others)
        yield from map(Note, notes)
        yield _reading(grammar)

    def _answer(self, grammar: grammars.Grammar) -> Iterator[Part]:
        """Yield the view of `grammar` that is chosen in the menu, such as a parse tree or its
        strings.
        """
        match self.view.value:
            case "Strings":
                yield _shortest_strings(grammar)
            case "Syntax graph":
                yield grammar.diagram()
            case "Ambiguity":
                found = grammar.ambiguous_string(MAX_LENGTH)
                nothing = f"No string with two parse trees was found, up to {_longest(grammar)}."
                yield found.picture() if found else Note(nothing)
            case _ if grammar.is_empty:
                pass  # a warning has said why
            case view:
                is_empty = self.text.value.strip() in EMPTY_SIGNS - {*grammar.terminals}
                text = "" if is_empty else self.text.value
                tree = grammar.parse(text)
                named = repr(text) if text else "The empty string"
                yield Note(f"{named} is in the language.", "good")
                yield tree.picture() if view == "Parse tree" else _steps(tree.derivation())


def _rows(rules: str) -> int:
    """Return how many lines tall the text box for `rules` should be."""
    return min(max(rules.count("\n") + 2, 4), MAX_ROWS)


def _reading(grammar: grammars.Grammar) -> Part:
    """Return a table of the notation and terminals of `grammar`, with long ranges folded."""
    alternatives = [(terminal,) for terminal in sorted(grammar.terminals)]
    ends = ([run[0], run[-1]] if len(run) > 1 else run for run in runs(alternatives))
    shown = ["…".join(visible(str(end)) for (end,) in pair) for pair in ends]
    kind = "words" if grammar.words else "characters"
    return {
        "Read as": f"{grammar.notation.upper()}, with {kind} as terminals",
        "Terminals": "  ".join(shown) or "none",
    }


def _longest(grammar: grammars.Grammar) -> str:
    """Return the length limit of searches in `grammar` as text: "8 words" or "length 8"."""
    return f"{MAX_LENGTH} words" if grammar.words else f"length {MAX_LENGTH}"


def _shortest_strings(grammar: grammars.Grammar) -> Part:
    """Return a one-row table that lists the first few strings of `grammar`, shortest first."""
    most, gap = (MAX_SENTENCES, "\n") if grammar.words else (MAX_STRINGS, "  ")
    strings = [word or "ε" for word in islice(grammar.strings(MAX_LENGTH), most + 1)]
    return {f"Up to {_longest(grammar)}": gap.join(first_few(strings, most)) or "none"}


def _steps(derivation: grammars.Derivation) -> Part:
    """Return a table with a numbered row for each step of `derivation`."""
    return {f"Step {step}": form or "ε" for step, form in enumerate(derivation)}
