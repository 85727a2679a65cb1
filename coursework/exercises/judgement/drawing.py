"""Whether two turtles drew the same picture, however they split, ordered or retraced its lines."""

from collections.abc import Iterator, Sequence

from coursework.pictures import Picture, Turtle, beside, captioned
from coursework.pictures.svg import AMBER, BLUE, MARGIN, RED, moved
from coursework.pictures.turtle import Segment

TOLERANCE = 0.3  # pixels; a turtle records its lines to a tenth of one
MAX_SIDE = 300  # of each of the two pictures on a card
MISSING = f'stroke="{AMBER}" stroke-width="4" stroke-dasharray="5 3"'
EXTRA = f'stroke="{RED}" stroke-width="4"'
PLAIN = f'stroke="{BLUE}" stroke-width="1.5"'


def drawing_difference(expected: Turtle, actual: Turtle) -> str | None:
    """Return None if `actual` drew the same picture as `expected`; otherwise a remark on its
    lines.
    """
    wanted, drawn = expected.segments(), actual.segments()
    lacks, adds = any(uncovered(wanted, drawn)), any(uncovered(drawn, wanted))
    if lacks and adds:
        return "Some lines are missing, and some do not belong."
    if lacks:
        return "Some lines are missing." if drawn else "The turtle draws nothing."
    return "Some lines do not belong." if adds else None


def uncovered(segments: Sequence[Segment], cover: Sequence[Segment]) -> Iterator[Segment]:
    """Yield the parts of `segments` on which no segment of `cover` lies.

    >>> list(uncovered([(0j, 8 + 0j)], [(6 + 0j, 0j)]))
    [((6+0j), (8+0j))]
    """
    known = {*cover, *((end, start) for start, end in cover)}
    circles = [(*_circle_round(other), other) for other in dict.fromkeys(cover)]
    for start, end in dict.fromkeys(segments):
        if (start, end) in known:
            continue
        length, reached = abs(end - start), 0.0
        step = (end - start) / length
        middle, radius = _circle_round((start, end))
        nearby = [other for centre, size, other in circles if abs(centre - middle) < radius + size]
        overlaps = filter(None, (_overlap(start, step, length, other) for other in nearby))
        for near, far in [*sorted(overlaps), (length, length)]:
            if near - reached > TOLERANCE:
                yield start + reached * step, start + near * step
            reached = max(reached, far)


def _circle_round(segment: Segment) -> tuple[complex, float]:
    """Return the centre and radius of a circle that holds `segment`, for a quick first test."""
    start, end = segment
    return (start + end) / 2, abs(end - start) / 2 + TOLERANCE


def _overlap(
    start: complex, step: complex, length: float, other: Segment
) -> tuple[float, float] | None:
    """Return the distances from `start`, in the direction `step`, between which `other` lies.

    Look no further than `length`. Return None unless `other` lies along that line.
    """
    near, far = sorted(((point - start) / step).real for point in other)
    near, far = max(near, 0), min(far, length)
    if near >= far:
        return None
    direction = (other[1] - other[0]) / abs(other[1] - other[0])
    offsets = (((start + at * step - other[0]) / direction).imag for at in (near, far))
    return (near, far) if max(map(abs, offsets)) <= TOLERANCE else None


def difference_picture(expected: Turtle, actual: Turtle) -> Picture:
    """Draw what `expected` and `actual` drew, to one scale, marking in each the lines the other
    lacks.
    """
    wanted, drawn = expected.segments(), actual.segments()
    points = [0j, *(point for segment in wanted + drawn for point in segment)]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    scale = MAX_SIDE / max(width, height, MAX_SIDE / 2)

    def path(segments: Sequence[Segment], style: str) -> str:
        ends = ((start * scale, end * scale) for start, end in segments)
        data = "".join(f"M{a.real:.1f} {-a.imag:.1f} {b.real:.1f} {-b.imag:.1f}" for a, b in ends)
        return f'<path d="{data}" fill="none" {style}/>'

    def panel(title: str, own: list[Segment], other: list[Segment], style: str) -> Picture:
        marked = list(uncovered(own, other))
        lines = path(list(uncovered(own, marked)), PLAIN) + path(marked, style)
        parts = (moved(lines + '<circle r="4"/>', -min(xs) * scale, max(ys) * scale + MARGIN),)
        alt = f"{len(marked)} marked."
        return captioned(Picture(width * scale, height * scale + 2 * MARGIN, parts, alt), title)

    return beside(
        panel("Expected (dashed: missing)", wanted, drawn, MISSING),
        panel("Yours (thick red: extra)", drawn, wanted, EXTRA),
        gap=48,
    )
