"""What an edit shows to be wrong, in a student's terms and without the cure itself."""

import ast
import re
from itertools import pairwise

from coursework.exercises.mutation import Edit, Listing
from coursework.exercises.mutation.listing import Code
from coursework.support import clipped

SUBJECT_WIDTH = 60
# For each diagnosis, its kinds of edit. A sentence must be true of any edit of its kind.
CAUSES = {
    "result-dropped": {
        "dropped": "{} works out an answer, but nothing uses it.",
        "yield-from": "{} makes a generator, but this call does not pass its items on.",
        "yield": "This function is a generator, so what it returns never reaches its caller.",
        "gives-none": "{} changes the list where it is, and its own value is `None`.",
        "no-value": "This `return` gives `None`, and the caller needs a value.",
        "no-return": "After this statement the function ends, and returns nothing.",
        "half": "This returns one value, and the function's other `return` a pair.",
        "overwritten": "This replaces what the variable held, and the earlier value is lost.",
    },
    "prints-instead": {
        "print": "`print` shows a value to you, but the caller never receives it.",
    },
    "wrong-base-case": {
        "base-case": "{} is missing a base case, which belongs above this line.",
    },
    "missing-undo": {
        "undo": "This changes {}, and the change is still there when the next choice is tried.",
        "wrong-undo": "This does not put {} back just as it was before the choice.",
        "rebound": "This gives the name a new value, and the other calls still have the old one.",
    },
    "shared-state": {
        "copy": "{} is not copied here, so a change to it in one place shows in the other too.",
        "loop-copy": "The loop changes {}, or its items, while they are still needed as they were.",
        "in-place": "This changes a value where it is, and other calls share that value.",
        "same-row": "{} repeats one and the same row, so a change to it shows in all of them.",
        "same-list": "These names all stand for one and the same {}.",
        "scope": "Assigning to {} makes it a new variable of this call, apart from the outer one.",
        "wrong-scope": "This makes {} a global variable, and not the outer function's.",
        "shared": "This makes all the calls share {}, so one call overwrites what another needs.",
        "default": "The default for {} is made only once, so it keeps what earlier calls put in.",
        "reset": "{} is set up only once, so it keeps what earlier calls of your function left.",
        "memo-key": "Calls with different arguments find each other's entries in {}.",
    },
    "raises": {
        "cache": "{} does not suit this function. A cache needs arguments that cannot change, "
        "and a result that nothing changes afterwards.",
    },
    "too-slow": {
        "twice": "{} is worked out twice here, at every level of the recursion.",
        "own-memo": "Every call makes its own {}, so no call gains from what another found.",
        "unstored": "This result is not kept in {}, so it has to be worked out again.",
        "no-memo": "{} is called with the same arguments again and again.",
    },
    "wrong-step": {
        "comparison": "The test {} is true or false at the wrong times.",
        "test": "{} is not the right question to ask here.",
        "missing-test": "The test {} leaves out a case.",
        "truthiness": "{} treats `None` and an empty value alike, and here they differ.",
        "negation": "The test {} is true or false at the wrong times.",
        "logic": "The parts of {} are not joined in the right way. Must one hold, or all?",
        "operator": "{} does not use the right operator.",
        "update": "This does not change the variable in the right way.",
        "target": "{} is put in the wrong variable.",
        "brackets": "The parts of {} are not grouped as you mean them to be.",
        "inexact": "{} leads to floats, which are not exact.",
        "number": "{} is not the right number here.",
        "off-by-one": "{} is not the right number here.",
        "range": "{} does not run over the right numbers.",
        "slice": "{} does not take the right part.",
        "not-taken": "{} looks at an item but leaves it there, so the next call meets it again.",
        "value": "{} is not the right value here.",
        "sometimes": "{} is not the right value for every call that gets here.",
        "text": "{} is not the right text here.",
        "name": "{} is not the variable that is needed here.",
        "expression": "{} is not the value that this line needs.",
        "order": "The parts of this line are in the wrong order.",
        "argument-order": "{} does not give each parameter the value that it needs.",
        "arguments": "{} does not give each parameter the value that it needs.",
        "not-passed": "This call is not given {}, so that starts again from its default value.",
        "function": "{} does not call the right function for the job.",
        "direction": "{} is the opposite of what the drawing needs here.",
        "angle": "{} does not turn by the right angle.",
        "turn-before": "The turtle is not facing the right way when it gets to this line.",
        "turn-after": "The turtle is not facing the right way for what follows this line.",
        "pen-before": "The pen is up when it should be down, or the reverse, at this line.",
        "pen-after": "The pen is up when it should be down, or the reverse, after this line.",
        "lost-value": "A line above has already replaced {}, and this line needs its old value.",
        "leftovers": "When this loop ends, one list still has items, and they never reach {}.",
        "old-link": "This links the next node back to this one, which still links on to it.",
        "type": "{} is not the right type of value here.",
        "nesting": "An item and a list of items are mixed up in {}.",
        "extra-part": "{} does more than it should.",
        "missing-step": "{} is not yet the value that is needed here: a step is missing.",
        "missing-part": "{} is only a part of the answer.",
        "empty": "{} may be empty here, and nothing checks for that.",
        "zero": "This may divide by zero, and nothing checks for that.",
        "missing-call": "{} is a smaller problem, and is used here as though it were solved.",
        "missing-choice": "The search does not try every choice that it has here.",
        "first-choice": "This `return` ends the call at one choice, and the others get no turn.",
        "early-exit": "This cuts the loop, or one turn of it, short at the wrong time.",
        "no-exit": "After this line, other lines run that should not run in this case.",
        "branch": "This block does not run at the right times, or the right number of times.",
        "indent": "This line does not run at the right times. Look at how far it is indented.",
        "dedent": "This line does not run at the right times. Look at the block that it is in.",
        "too-late": "This line comes too late: something above it needs it to have run.",
        "too-early": "This line runs before the test below it, and so also when that test fails.",
        "extra-line": "This line changes the outcome in a way that the task does not ask for.",
        "unchecked": "{} may report a failure, and the code goes on as if it had not.",
        "start": "{} does not start the recursion from the right values.",
        "stuck": "{} never moves on, so the same work is done again.",
        "revisit": "The search goes back to where it has been, and nothing here refuses that.",
        "unmarked": "This asks whether {} has an item, but the item is not put in when it is met.",
    },
}
KINDS = {kind: (code, text) for code, texts in CAUSES.items() for kind, text in texts.items()}


def cause_of(listing: Listing, edit: Edit) -> tuple[str, str]:
    """Return the diagnosis that `edit` shows, and a sentence on what is wrong."""
    code, text = KINDS[edit.kind]
    if code == "wrong-step" and _is_base_case(listing, edit.node):
        code = "wrong-base-case"
    sentence = text.format(_subject(listing, edit))
    return code, sentence[0].upper() + sentence[1:]


def _subject(listing: Listing, edit: Edit) -> str:
    """Return words for the code that `edit` is about. A lone name comes with its surroundings."""
    if not edit.subject or "`" in edit.subject:
        return "what the calls share" if edit.kind == "undo" else "this"
    around = (each for each in listing.ancestors(edit.node) if not isinstance(each, ast.Slice))
    parent, subject = next(around), f"`{clipped(edit.subject, SUBJECT_WIDTH)}`"
    is_lone = isinstance(edit.node, ast.Name | ast.Constant) and edit.kind != "scope"
    is_lone = is_lone or edit.subject.removeprefix("-").isdigit()
    if is_lone and isinstance(parent, ast.expr) and len(listing.code(parent)) <= SUBJECT_WIDTH:
        return f"the {subject} in `{listing.code(parent)}`"
    return subject


def _is_base_case(listing: Listing, node: Code) -> bool:
    """Tell whether `node` is in a branch that ends a recursive function before it recurses."""
    function = listing.function_of(node)
    if not function or listing.name_of(function) not in listing.recursive or listing.loop_of(node):
        return False
    for inner, branch in pairwise([node, *listing.ancestors(node)]):
        if isinstance(branch, ast.IfExp) and not listing.recurses(inner):
            return listing.recurses(branch)
        if isinstance(branch, ast.If) and inner not in branch.orelse:
            above = [each for each in listing.beside(node) if each.lineno < branch.lineno]
            # A later test of an item, such as a node's value, is part of the recursive step.
            is_step = ast.If in map(type, above) and re.search(r"[.[]", listing.code(branch.test))
            calls = (each for each in above if isinstance(each, ast.Call))
            return not is_step and not any(map(listing.recurses, [*calls, *branch.body]))
    return False
