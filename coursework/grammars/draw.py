"""Rules, derivations and verdicts, drawn as lines of coloured text."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from coursework.grammars.analysis import Body, Symbol, WrittenBody, WrittenRules, is_terminal
from coursework.grammars.writer import EMPTY, Style, runs, style_of, written_form
from coursework.pictures import Picture
from coursework.pictures.svg import FAINT, box, outline, text_width, words
from coursework.support import clipped

LINE_HEIGHT = 26
PADDING = 4
MAX_WIDTH = 96  # characters that fit across a notebook
MAX_FORM_WIDTH = 60
MAX_LINES = 40
MUTED = 'opacity=".7"'


class _Span(NamedTuple):
    """Text on a grid of characters, in a box if it has a mark."""

    row: int
    column: int
    text: str
    style: str = ""
    mark: str | None = None


def _drawn(spans: Sequence[_Span], alt: str) -> Picture:
    """Draw the text of `spans` on a grid of characters. `alt` describes the picture in words."""
    parts = []
    for row, column, text, style, mark in spans:
        x, y, width = text_width(" " * column), row * LINE_HEIGHT, text_width(text)
        if mark:
            size = width + 2 * PADDING, LINE_HEIGHT - 4
            parts.append(box(x - PADDING, y + 2, *size, outline(mark), radius=4))
        # textLength keeps the columns true in fonts of another width.
        fitted = f'textLength="{width:g}" xml:space="preserve" {style}'
        parts.append(words(x + width / 2, y + LINE_HEIGHT / 2, text, fitted))
    width = max(text_width(" " * span.column + span.text) for span in spans)
    height = (max(span.row for span in spans) + 1) * LINE_HEIGHT
    return Picture(width + PADDING, height, tuple(parts), clipped(alt, 1000))


def draw_rules(rules: WrittenRules, style: Style) -> Picture:
    """Draw `rules` in `style`, with their arrows in line."""
    margin = max(map(len, rules))
    spans: list[_Span] = []
    row = 0
    for head, bodies in rules.items():
        spans.append(_Span(row, margin - len(head), head, 'font-weight="bold"'))
        for line in _wrapped(bodies, MAX_WIDTH - margin, style):
            spans.append(_Span(row, margin + 1, line))
            row += 1
    return _drawn(spans, "A grammar: " + style.rules(rules).replace("\n", "; "))


def _wrapped(bodies: Sequence[WrittenBody], width: int, style: Style) -> list[str]:
    """Return `bodies` as lines of about `width` that break at bars, and never inside a range."""
    first, *others = map(style.choices, runs(bodies))
    lines = [f"{style.sign} {first}"]
    for choice in others:
        if len(lines[-1]) + len(choice) > width:
            lines.append(f"| {choice}")
        else:
            lines[-1] += f" | {choice}"
    return lines


def draw_derivation(
    forms: Sequence[Body], steps: Sequence[tuple[Symbol, Body]], separator: str
) -> Picture:
    """Draw each of `forms` with its leftmost nonterminal boxed, beside its rule in `steps`.

    `separator` goes between the symbols of a form.
    """
    shown = forms[: MAX_LINES - 1] if len(forms) > MAX_LINES else forms
    rows = [_form_spans(row, form, separator) for row, form in enumerate(shown)]
    margin = max(spans[-1].column + len(spans[-1].text) for spans in rows) + 4
    spans = [span for spans in rows for span in spans]
    style = style_of({forms[0][0]: ()}, words=False)
    for row, (head, body) in enumerate(steps[: len(shown)]):
        rule = f"{head} {style.sign} {style.body(body)}"
        spans.append(_Span(row, margin, clipped(rule, MAX_FORM_WIDTH), MUTED))
    if len(shown) < len(forms):
        spans.append(_Span(len(shown), 2, f"… and {len(forms) - len(shown):,} more steps", MUTED))
    spoken = ", then ".join(written_form(form, separator) or "the empty string" for form in shown)
    return _drawn(spans, f"A leftmost derivation: {spoken}.")


def _form_spans(row: int, form: Body, separator: str) -> list[_Span]:
    """Return the spans that show the sentential `form` on line `row`, its leftmost name marked.

    `separator` goes between the symbols.
    """
    arrow = [_Span(row, 0, "⇒", FAINT)] if row else []
    place = next((at for at, symbol in enumerate(form) if not is_terminal(symbol)), None)
    if place is None:
        text = clipped(written_form(form, separator), MAX_FORM_WIDTH) or EMPTY
        return [*arrow, _Span(row, 2, text, mark="good")]
    done, name = clipped(written_form(form[:place], separator), MAX_FORM_WIDTH // 2), form[place]
    rest = clipped(written_form(form[place + 1 :], separator), MAX_FORM_WIDTH - len(done))
    column = 3 + len(done) if done else 2
    spans = [
        _Span(row, 2, done),
        _Span(row, column, name, mark="focus"),
        _Span(row, column + len(name) + 1, rest),
    ]
    return arrow + [span for span in spans if span.text]


def draw_verdicts(word: str, accepted_by: str, rejected_by: str, note: str) -> Picture:
    """Draw `word`, the side that accepts it and the side that rejects it, above `note`."""
    accepted, rejected = f"✓ accepted by {accepted_by}", f"✗ rejected by {rejected_by}"
    spans = [
        _Span(0, 0, clipped(word, MAX_WIDTH), 'font-weight="bold"'),
        _Span(1, 0, accepted, mark="good"),
        _Span(1, len(accepted) + 3, rejected, mark="bad"),
    ]
    lines = enumerate(wrap(note, MAX_WIDTH), start=2)
    spans += [_Span(row, 0, line, MUTED) for row, line in lines]
    alt = f"{word} is accepted by {accepted_by}, but rejected by {rejected_by}. {note}"
    return _drawn(spans, alt.rstrip())
