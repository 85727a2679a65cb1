"""An explorer as a student meets it: its controls, and what the browser displays."""

import re
import time

PATIENCE_S = 20
DISPLAYED = """explorer => {
    const all = selector => [...explorer.querySelectorAll(selector)];
    const text = element => element.innerText.trim();
    const drawn = button => {
        const piece = getComputedStyle(button, "::before").content.match(/^"(.*?)"/)?.[1] ?? "";
        const isLegible = parseFloat(getComputedStyle(button).fontSize) > 0;
        const invisible = /\\p{Default_Ignorable_Code_Point}/gu;
        return (piece + (isLegible ? text(button) : "")).replace(invisible, "");
    };
    const inputs = all("input, textarea, select").filter(input => input.labels.length);
    const held = input => input.type === "checkbox" ? input.checked
        : input.selectedOptions?.[0].textContent.replaceAll("\\u00a0", " ") ?? input.value;
    return {
        notes: all(".cw-note").map(text).join("\\n"),
        table: Object.fromEntries(all(".cw-table tr").map(row => [...row.cells].map(text))),
        code: all(".cw-code").map(text),
        pictures: all("[role=status] svg").map(svg => svg.getAttribute("aria-label")),
        labels: all("[role=status] svg text").map(label => label.textContent),
        images: all("img").map(image => image.alt),
        pieces: all(".cw-squares button").map(drawn),
        boxes: Object.fromEntries(inputs.map(input => [text(input.labels[0]), held(input)])),
    };
}"""


class Like:
    """Equal to any text in which the pattern is found."""

    def __init__(self, pattern):
        self.pattern = pattern

    def __eq__(self, text):
        return isinstance(text, str) and bool(re.search(self.pattern, text, re.DOTALL))

    __hash__ = None

    def __repr__(self):
        return f"Like({self.pattern!r})"


class Including(dict):
    """Equal to any dictionary that has these entries."""

    def __eq__(self, other):
        return all(value == other.get(key) for key, value in self.items())

    __hash__ = None


class Panel:
    """One explorer on the page."""

    def __init__(self, root):
        self.root = root
        self.history = []

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def box(self, label):
        return self.root.get_by_label(label, exact=True).and_(
            self.root.locator("input, textarea, select")
        )

    def press(self, name):
        self.history.append(name)
        self.button(name).click()

    def click(self, row, column):
        self.history.append((row, column))
        self.root.locator(f"button[title^='Row {row}, column {column}:']").click()

    def type(self, label, text):
        self.history.append(f"{label}: {text}")
        self.box(label).fill(text)

    def enter(self, label, text):
        self.type(label, text)
        self.box(label).press("Enter")

    def choose(self, label, option):
        self.history.append(f"{label}: {option}")
        self.box(label).select_option(label=option)

    def tick(self, label):
        self.history.append(label)
        self.box(label).click()

    def slide(self, label, step):
        self.history.append(f"slider {label}: {step:+}")
        slider = self.root.get_by_role("slider", name=label, exact=True)
        slider.press("ArrowRight" if step > 0 else "ArrowLeft")

    def displayed(self):
        return self.root.evaluate(DISPLAYED)

    def spoken_squares(self):
        """The accessible name of each square."""
        return re.findall(r'button "(.*?)"', self.root.locator(".cw-squares").aria_snapshot())

    def shows(self, **expected):
        """Wait for the browser to display these things, and give all that it displays."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            seen = self.displayed()
            wrong = {key: seen[key] for key in expected if not expected[key] == seen[key]}  # noqa: SIM201
            if not wrong:
                return seen
            if time.monotonic() > deadline:
                due = {key: expected[key] for key in wrong}
                raise AssertionError(f"After {self.history[-6:]}\nshown: {wrong}\ndue: {due}")
            self.root.page.wait_for_timeout(25)
