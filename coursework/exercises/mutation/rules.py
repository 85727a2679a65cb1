"""The edits that can be written as patterns, in two tables.

A rule is a kind of slip, a cost, a pattern, and its templates: see `patterns`. Each stands under
the role that the code must have. `context` defines the roles and the words in capitals.
"""

Rule = tuple[str, float, str, *tuple[str, ...]]

MISTAKEN_FOR = {  # the likeliest first
    "+": ("-", "*", "|"),
    "-": ("+", "//"),
    "*": ("+", "//"),
    "/": ("//", "%", "*"),
    "//": ("%", "-", "/", "*"),
    "%": ("//",),
    "**": ("*",),
    "^": ("**",),
    "|": ("&", "+"),
    "&": ("|",),
    "<<": (">>",),
    ">>": ("<<",),
}
BOUNDS = ("N == 0", "N <= 0", "N < 0", "N <= 1", "N > 0", "N < 10")
COMPARED_WITH_LITERAL = "N < L; N <= L; N > L; N >= L; N == L; N != L; N is L; N is not L"
ANY_SLICE = "A[:]; A[B:]; A[:B]; A[B:C]; A[::B]; A[B::C]; A[:B:C]; A[B:C:D]"
SHORTER = ("S[1:]", "S[:-1]", "S[1:-1]")
FRACTION = "__import__('fractions').Fraction"
# Ways to hand on the result of one choice, if it worked, and otherwise to go on to the next.
IF_IT_WORKS = (
    "outcome = A\nif outcome:\n    return outcome",
    "outcome = A\nif outcome is not None:\n    return outcome",
    "if not A:\n    return False",
)
MERGERS = ("P = P + B", "P = P or B", "P = P and B", "P = P | B", "P = max(P, B)")
TURNS = ("TURTLE.left(90)", "TURTLE.right(90)", "TURTLE.left(180)")
UNCALLED = (
    "pop",
    "copy",
    "lower",
    "isalpha",
    "isdigit",
    "isalnum",
    "penup",
    "pendown",
    "sort",
    "reverse",
)
PENS = ("TURTLE.penup()", "TURTLE.pendown()")

# Assumptions about values that right-looking answers make. Only the audit tries these.
ASSUMPTIONS = {
    "float('inf'); math.inf; inf": ["999999"],
    "float('-inf')": ["-999999"],
    "isinstance(A, list); isinstance(A, (list, tuple)); type(A) is list": ["type(A) is not int"],
    "isinstance(A, (int, float))": ["isinstance(A, int)"],
    "max(A, B)": ["max(A, B, -999999)"],
    "min(A, B)": ["min(A, B, 999999)"],
    "max(A)": ["max([*A, -999999])"],
    "min(A)": ["min([*A, 999999])"],
    "A if A > B else B; A if A >= B else B": ["max(A, B, -999999)"],
    "A if A < B else B; A if A <= B else B": ["min(A, B, 999999)"],
}

EXPRESSION_RULES: dict[str, list[Rule]] = {
    "any": [
        # Tests
        ("comparison", 3, "A == S; A != S", "A in S", "A not in S"),
        ("comparison", 4, COMPARED_WITH_LITERAL, *BOUNDS),
        ("missing-test", 3, "A < B", "0 <= A < B"),
        ("missing-test", 3, "A <= B", "0 <= A <= B"),
        ("missing-test", 3, "A > B; A >= B", "THIS or A < 0"),
        ("missing-step", 4, "A == X; A == B @ C", "abs(A) == abs(RIGHT)"),
        ("missing-step", 4, "A != X; A != B @ C", "abs(A) != abs(RIGHT)"),
        ("missing-test", 4.5, "A == B", "THIS or MIRROR"),
        ("missing-test", 4.5, "A != B", "THIS and MIRROR"),
        ("missing-test", 4.5, "abs(A - B) == C; C == abs(A - B)", "THIS or A == B"),
        ("missing-test", 4.5, "abs(A - B) != C; C != abs(A - B)", "THIS and A != B"),
        ("missing-test", 5, "A[B] == L", "THIS and A[B + 1] == L", "THIS and A[B - 1] == L"),
        ("missing-test", 5, "A[B] != L", "THIS or A[B + 1] != L", "THIS or A[B - 1] != L"),
        ("missing-test", 5.5, "N == P", "THIS or abs(N - P) == abs(DISTANCE)"),
        ("missing-test", 5.5, "N != P", "THIS and abs(N - P) != abs(DISTANCE)"),
        ("missing-test", 4, "A.isalpha(); A.isalnum()", "THIS or A == '_'"),
        ("test", 4, "A in B", "B.startswith(A)", "B.endswith(A)"),
        ("logic", 1.5, "A == B or L", "A == B or A == L"),
        ("logic", 1.5, "A == B or C or L", "A in (B, C, L)"),
        ("negation", 2.5, "not A", "A"),
        ("truthiness", 3, "not A", "A is None"),
        ("brackets", 3.5, "A or B and C", "(A or B) and C"),
        ("brackets", 3.5, "A and B or C", "A and (B or C)"),
        ("order", 3, "A if B else C", "C if B else A"),
        # Arithmetic
        *(
            ("operator", 3 if rank else 2, f"A {sign} B", f"A {other} B")
            for sign, others in MISTAKEN_FOR.items()
            for rank, other in enumerate(others)
        ),
        ("order", 2.5, "A @ B", "B @ A"),
        ("number", 1.9, "A @ K; K @ A", "A"),
        ("extra-part", 3, "A @ B", "A", "B"),
        ("inexact", 3, "A / B", f"{FRACTION}(A) / B"),
        ("operator", 4, "A + B", "max(A, B)", "min(A, B)"),
        ("brackets", 3.5, "(A @ B) @ C", "A @ (B @ C)"),
        ("brackets", 3.5, "A @ (B @ C)", "(A @ B) @ C"),
        ("operator", 4, "(A @ B) @ C", "A @ max(B, C)"),
        ("order", 3.5, "(A @ B) @ C", "(A @ C) @ B", "(C @ B) @ A", "(B @ C) @ A"),
        ("number", 2.5, "-A", "A"),
        ("number", 4.5, "A + 2", "A + 1 + len(COLLECTION)"),
        # Names and values
        ("name", 3, "X", "ALIKE"),
        ("expression", 5.5, "K; A[B]; A[B:]; A[:B]; A @ B; len(A)", "ALIKE"),
        ("value", 2, "True", "False"),
        ("value", 2, "False", "True"),
        ("value", 2.5, "True; False", "None"),
        ("value", 2.5, "[]; ()", "[[]]", "['']", "[None]", "[()]"),
        ("nesting", 3, "[A]; (A,); {A}", "A"),
        ("same-row", 1.5, "[S] * A", "[S for _ in range(A)]"),
        # Slices and items
        ("slice", 2.5, "A[B:]", "A[:]", "A[B:-1]", "A[B::-1]", "A[:B]", "A[B]"),
        ("slice", 2.5, "A[:B]", "A[1:B]", "A[:]", "A[:B:-1]", "A[B:]", "A[B]"),
        ("slice", 2.5, "A[B:C]", "A[:C]", "A[B:]", "A[B:C:-1]", "A[C:B]", "A[B]", "A[C]"),
        ("slice", 2.5, "A[:]", "A[1:]", "A[:-1]", "A[::-1]"),
        ("slice", 2.5, "A[::B]", "A[1::B]", "A[:-1:B]", "A[:]"),
        ("slice", 2.5, "A[B::C]", "A[::C]", "A[B:-1:C]", "A[B:]", "A[:B:C]", "A[B]"),
        ("slice", 4, ANY_SLICE, "A[1:]", "A[:-1]", "A[1:-1]"),
        ("slice", 4.5, "A[B:]", "A[:B - 1] + THIS"),
        ("slice", 4.5, "A[:B]", "THIS + A[B + 1:]"),
        ("slice", 4, "A[B]", "A[B:]", "A[:B]", "A[B:B + 1]", "A[-1 - B]"),
        ("extra-part", 4, "A[B]", "A"),
        ("not-taken", 4.5, "A[B]", "A.pop(B)"),
        ("order", 3, "A[B][C]", "A[C][B]"),
        # Calls
        ("missing-step", 2, "; ".join(f"A.{name}" for name in UNCALLED), "THIS()"),
        ("range", 2.5, "range(A)", "range(1, A)", "range(1, A + 1)", "range(A - 1, -1, -1)"),
        ("range", 4.5, "range(A)", "range(NUMBER, A)"),
        ("range", 3, "range(A, B)", "range(A + 1, B + 1)", "range(A - 1, B - 1)"),
        ("function", 3.5, "zip(A, B)", "[(a, b) for a in A for b in B]"),
        ("number", 3, "enumerate(A)", "enumerate(A, 1)"),
        ("slice", 3, "A.pop()", "A.pop(0)"),
        ("order", 4, "A.append(B)", "A.insert(0, B)"),
        ("order", 4, "A.insert(B, C)", "A.append(C)"),
        ("extra-part", 3, "A.replace(B, C)", "A.replace(B, C, 1)"),
        ("angle", 3.2, "A.left(B)", "A.left(ANGLE)"),
        ("angle", 3.2, "A.right(B)", "A.right(ANGLE)"),
        ("start", 4, "X(0, '')", "X(1, COLLECTION[0])"),
        ("start", 4, "X(S, 0, '')", "X(S, 1, S[0])"),
    ],
    "number": [
        ("expression", 4.5, "X; K; A[B]; A @ B; len(A)", "len(GRID)", "len(GRID[0])"),
        ("expression", 5, "X", "0", "1"),
    ],
    "operand": [
        ("gives-none", 1.5, "A.append(B)", "A + [B]"),
        ("gives-none", 1.5, "A.extend(B)", "A + B"),
        ("gives-none", 1.5, "A.reverse()", "A[::-1]"),
        ("gives-none", 1.5, "A.sort()", "sorted(A)"),
        ("off-by-one", 3.2, "N", "N + 1", "N - 1"),
    ],
    "whole": [("missing-step", 5, "S", *SHORTER, "S[::-1]", "S[0]")],
    "convertible": [
        ("nesting", 4.5, "A", "[A]"),
        ("type", 4.5, "A", "int(A)", "str(A)", "list(A)", "tuple(A)"),
        ("missing-call", 4.5, "A", "SOLVED"),
    ],
    "bound": [("off-by-one", 2.8, "N", "N + 1", "N - 1")],
    "compared": [("missing-step", 3.5, "N - M", "abs(THIS)")],
    "term": [("nesting", 3.5, "A", "[A]")],
    "item": [("inexact", 5, "A", f"{FRACTION}(A)")],
    "joined": [("missing-step", 4.5, "A", "'(' + THIS + ')'")],
    "argument": [
        ("missing-step", 3.5, "S", *SHORTER),
        ("missing-step", 5, "X", "-X"),
        ("missing-step", 5, "N", "N // 2"),
    ],
    "result": [
        ("nesting", 3.5, "A", "[A]"),
        ("missing-step", 5, "N", "-N", "N // 2"),
        ("missing-step", 5, "S", "len(S)", "S[1]", "''.join(S)", "'(' + S + ')'"),
        ("missing-step", 5, "S", "S or None", "max(S)"),
        ("inexact", 5, "A", f"{FRACTION}(A)"),
        ("missing-part", 5.5, "S", "S + COLLECTION", "COLLECTION + S"),
    ],
    "kept": [("missing-step", 6, "N", "N % NUMBER", "N + NUMBER", "N - NUMBER", "N * NUMBER")],
    "lone result": [("half", 3, "A", "A, VARIABLE", "A, VARIABLE + 1", "A, VARIABLE[1:]")],
    "condition": [("negation", 3, "A", "not A")],
    "plain condition": [("truthiness", 3, "A", "A is not None")],
    "verdict": [("missing-test", 7, "A", "A and TEST")],
    "branch": [("revisit", 4.5, "A", "A or SEEN", "A and UNSEEN")],
    "shared": [
        ("copy", 2.4, "S", "S.copy()"),
        ("copy", 3.9, "S", "[item.copy() for item in S]"),
    ],
    "stored": [
        ("copy", 1.6, "S", "S.copy()"),
        ("copy", 3.1, "S", "[item.copy() for item in S]"),
    ],
    "looped over": [
        ("slice", 3, "S", "S[1:]", "S[:-1]"),
        ("type", 2.5, "N", "range(N)"),
        ("loop-copy", 2.4, "S", "S.copy()"),
        ("loop-copy", 3.9, "S", "[item.copy() for item in S]"),
    ],
}

STATEMENT_RULES: dict[str, list[Rule]] = {
    "any": [
        ("yield-from", 1.5, "yield A", "yield from A"),
        ("old-link", 2, "X.next.next = X", "THIS\nX.next = None"),
        ("nesting", 3, "yield from A", "yield A"),
        ("no-value", 2.5, "return", "return VALUE", "return VARIABLE"),
        *(
            ("update", 3, f"A {sign}= B", f"A {other}= B")
            for sign, others in MISTAKEN_FOR.items()
            for other in others
        ),
        ("update", 3, "A @= B", "A = B"),
        ("update", 3.5, "A += 1", "A += REMAINING"),
        ("update", 4, "A @= B", "A.append(B)"),
        ("order", 3.5, "A @= B", "A = B + A"),
        ("in-place", 3, "A @= B", "A = A @ B"),
        ("in-place", 1.2, "X = Y.pop()", "X, Y = Y[-1], Y[:-1]"),
        ("in-place", 1.2, "X = Y.pop(0)", "X, Y = Y[0], Y[1:]"),
        ("order", 3, "A, B = C", "B, A = C"),
        ("target", 4, "A, B = C", "A, VARIABLE = C"),
        ("target", 5, "X = A", "VARIABLE = A"),
        ("rebound", 1.4, "S = S @ A; S = S[A:]; S = S[:A]; S = S[A:B]", "S[:] = RIGHT"),
        ("rebound", 1.4, "A = []", "A.clear()"),
        ("same-list", 1.5, "A = B = []", "A = []\nB = []"),
        ("same-list", 1.5, "A = B = C = []", "A = []\nB = []\nC = []"),
        ("same-list", 1.5, "A = B = {}", "A = {}\nB = {}"),
        ("overwritten", 4, "P = B", *MERGERS),
        ("stuck", 4.5, "A = B[P]", "THIS\nP += 1"),
        ("unchecked", 4.5, "P = R", "THIS\nif P == -1:\n    return -1"),
        ("unchecked", 4.5, "P = R", "THIS\nif P == None:\n    return None"),
    ],
    "ends in a change": [("gives-none", 1.2, "A = B", "B")],
    "comparison": [("update", 1, "...", "LEFT = RIGHT")],
    "print": [("print", 2, "...", "return PRINTED")],
    "removable": [("extra-line", 3.8, "...", "pass")],
    "method call": [("dropped", 4, "...", "HOLDER = THIS")],  # as if a string could be changed
    "change to a result": [("in-place", 1.2, "X.append(A)", "X = X + [A]")],
    "unused in a generator": [("yield-from", 1, "...", "yield from THIS")],
    "unused": [
        ("dropped", 1, "...", "return THIS"),
        ("dropped", 1.5, "...", *(form.replace("A", "RIGHT") for form in IF_IT_WORKS)),
        ("dropped", 2, "...", "VARIABLE += THIS", "VARIABLE = THIS"),
        ("dropped", 1.8, "...", "FIELD = THIS"),  # a subtree is rebuilt, but not linked in
    ],
    "in a generator": [("yield", 1.5, "return A", "yield A\nreturn", "yield from A\nreturn")],
    "choice": [
        ("first-choice", 2.5, "return A", *IF_IT_WORKS),
        ("first-choice", 3, "return A", "A"),
    ],
    "step": [("missing-choice", 5, "...", "THIS\nMIRROR")],
    "in a loop": [
        ("early-exit", 3, "return; return A; break; continue", "continue", "break"),
        ("early-exit", 3.7, "return; return A; break; continue", "pass"),
        ("first-choice", 3, "return R", "VARIABLE += R"),
        ("overwritten", 2, "P = B", *MERGERS),
        ("unchecked", 4.5, "P = R", "THIS\nif P == -1:\n    continue"),
        ("unchecked", 4.5, "P = R", "THIS\nif P == None:\n    continue"),
    ],
    "end of a branch": [("no-exit", 4, "...", "THIS\nreturn", "THIS\nreturn True")],
    "end of a branch in a loop": [("no-exit", 4, "...", "THIS\nbreak", "THIS\ncontinue")],
    "action": [
        ("turn-before", 4, "...", *(f"{move}\nTHIS" for move in TURNS)),
        ("pen-before", 4, "...", *(f"{move}\nTHIS" for move in PENS)),
    ],
    "last action": [
        ("turn-after", 4, "...", *(f"THIS\n{move}" for move in TURNS)),
        ("pen-after", 4, "...", *(f"THIS\n{move}" for move in PENS)),
    ],
}
