"""Generated programs that alias and mutate, and a check of what is recorded of them.

Each program is run twice: once under the recorder, and once under a plain trace function that
writes out, at every event, all that every frame can reach. It needs no packages, so that the
other versions of Python can run it too.
"""

import linecache
import random
import re
import sys
from array import array
from collections import OrderedDict, deque
from contextlib import suppress

from coursework.tracing import Kind, Recorder

PRELUDE = """
import array, bisect, functools, heapq, operator, random
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList
from collections import defaultdict, deque, namedtuple
from types import SimpleNamespace
from dataclasses import dataclass
from heapq import heappush as push

class Plain:
    def __init__(self, item):
        self.item = item
        self.link = None

    def put(self, item):
        self.item = item
        return item

class Slotted:
    __slots__ = ("item", "link")

class Stack(list):
    push = list.append

class Table(dict):
    put = dict.__setitem__

class Registry:
    seen = []
    count = 0

    def note(self, item):
        self.seen.append(item)
        type(self).count += 1

Pair = namedtuple("Pair", "first second")

@dataclass(frozen=True, eq=False)
class Frozen:
    item: object

TOTAL = 0
SHARED = []
"""
OUTER_NAMES = ("TOTAL", "SHARED", "Registry.seen", "Registry.count")
SET_UP = """
def program():
    global TOTAL, SHARED
    TOTAL, SHARED = 0, SHARED
    a, b, numbers, more = [None] * SIZE, [None], list(range(SIZE)), [3, 1, 2]
    grid = [[0, 0], [0, 0], numbers[:2]]
    d, e = dict.fromkeys(range(SIZE)), {}
    s, t = set(), {1}
    table, counts, ordered = TABLE, Counter(), OrderedDict()
    wrapped, mapping, chained = UserList(), UserDict(), ChainMap({}, e)
    mine, registry, space, pair = Table(), Registry(), SimpleNamespace(), Pair([], b)
    data, cells = bytearray(2), array.array("i", [0, 0])
    queue, stack = deque(), Stack()
    p, q = Plain(a), Slotted()
    q.item = q.link = x = y = None
    i, count = 0, 0

    def inner(items, depth):
        nonlocal count, y, b
        count += 1
        y = items
        items.append(depth)
        if depth:
            b = [b]
            inner(items, depth - 1)
        return items

    def rebind():
        nonlocal a
        a = [a, None]
        return 7

    def produce(items):
        kept = [items]
        for k in range(3):
            items.append(k)
            yield kept

    def spoil(items):
        items.append("spoilt")
        raise KeyError

    made = produce(b)
"""
VALUES = (
    "a|b|numbers|grid|d|e|s|p|q|x|y|i|SHARED|stack|queue|None|True|1|1.0|'w'|[]|[a]|(a, 1)"
    "|((b,), p)|{1: b}|Plain(x)|Frozen(a)|a[0]|b[-1]|p.item|q.link|a[:]|inner(b, 1)|rebind()"
    "|p.put(b)|next(made, None)|pair|wrapped|mine|e.setdefault(i, [])|[k for k in b]"
)
STATEMENTS = """
x = V
y = V
i = (i + 1) % 3
a, b = b, a
a = b
d, e = e, d
s, t = t, s
p, q.link = Plain(V), p
p.link, p = p, Plain(V)
numbers, more = more, numbers
L.append(V)
L.extend([V, V])
L.insert(0, V)
L[0] = V
L[-1] = V
L[i * 0] = V
L[0], L[-1] = V, V
L[:1] = [V, V]
L.append(V); L.pop()
if len(a) > 1: a.pop()
if len(b) > 1: del b[0]
L.append(L.append(V))
b += [V]
L.reverse()
for k in range(3): L.append(V)
if i: L.append(V)
list.append(L, V)
operator.setitem(L, 0, V)
[L.append(k) for k in range(2)]
[row.append(0) for row in grid]
(z := L).append(V)
numbers.sort(reverse=True)
numbers[i], numbers[i - 1] = numbers[i - 1], numbers[i]
i, numbers[i] = (i + 1) % 3, 99
numbers[i] += 1000
heapq.heappush(numbers, i)
push(more, -i)
heapq.heapify(numbers)
bisect.insort(numbers, 2)
random.Random(i).shuffle(numbers)
grid[i][1] = V
grid[i] += [i]
grid[i][0], grid[0][1] = V, V
grid[0], grid[0][0] = grid[1], V
grid[i].append(grid[0].append(1))
d[i] = V
d[len(d) + 100] = V
d.pop(i, None)
d.update(key=V)
e.clear()
s.add(i)
s.add(p)
s.discard(i)
s |= t
table.setdefault(i, []).append(V)
e["new"] = e.pop(next(reversed(e))) if e else V
d[len(d) + 200] = 0; d[str(len(d))] = d.pop(len(d) + 199, 0)
more.append(numbers.pop(0)); numbers.append(5)
functools.reduce(operator.iconcat, [[V], [V]], L)
operator.methodcaller("append", V)(L)
functools.partial(L.append, V)()
add = L.append\\nadd(V)
numbers.sort(key=p.put)
L.extend(map(p.put, [V, V]))
L.append(p.put(numbers.reverse()))
wrapped.append(V)
wrapped += [V]
mapping[i] = V
chained[i] = V
chained = chained.new_child()
stack.push(V)
mine.put(i, V)
mine.label = V
registry.note(V)
Registry.count += 1
Registry.seen.append(V)
Registry.seen = [V]
space.item = V
pair.first.append(V)
pair[1][0] = V
data[0] = i + 1
cells.append(i)
p.__dict__["item"] = V
p.__dict__ = {"item": V, "link": None}
fields = vars(p)\\nfields["item"] = V
p.put(grid)[0][1] = V
counts[i] += 1
counts.update("ab")
ordered[i] = V
ordered and ordered.move_to_end(next(iter(ordered)))
queue.appendleft(V)
queue.rotate()
stack.append(V)
stack.top = V
p.item = V
q.item = V
q.link = V
p.link = p; p.link.item = V
setattr(p, "extra", V)
del q.item; q.item = V
del x; x = None
TOTAL += 1
SHARED.append(V)
SHARED = [V]
inner(L, 2)
made = produce(L)
for x in produce(L): y = x
x = sum(1 for k in produce(L))
lazy = (b.append(k) for k in range(2))\\nx = list(lazy)
try:\\n    spoil(L)\\nexcept KeyError:\\n    x = V
for k in range(2):\\n    L.append(V)\\n    x = V
"""
# With one of these about, even reading a value may change an object.
CHANGING_ON_READING = [
    "lazy = map(L.append, [V, V])\\nfor x in lazy:\\n    y = x",
    "table[i].append(V)",
    "table[len(table) + 5]",
    "x = table[len(table) + 5]",
]


def generated_source(seed):
    chance = random.Random(seed)
    is_lazy = seed % 5 == 0
    statements = STATEMENTS.strip().split("\n") + CHANGING_ON_READING * 5 * is_lazy
    set_up = SET_UP.replace("TABLE", "defaultdict(list)" if is_lazy else "{}")
    choices = {"V": VALUES.split("|"), "L": ["a", "b"]}
    lines = []
    for statement in chance.choices(statements, k=25):
        filled = re.sub(r"\b[VL]\b", lambda hole: chance.choice(choices[hole[0]]), statement)
        lines += filled.split("\\n")
    body = "".join(f"    {line}\n" for line in lines)
    return f"{PRELUDE}SIZE = {chance.choice([3, 40])}\n{set_up}{body}    return a, p\n"


def loaded(source):
    name = f"<generated {hash(source)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    namespace = {"__name__": "__main__"}
    exec(compile(source, name, "exec"), namespace)
    return namespace["program"]


def written_out(scopes):
    """All that the variables reach, with each mutable object numbered where it is first met."""
    numbers, objects = {}, []

    def reference(value):
        if isinstance(value, tuple):
            return tuple(map(reference, value))
        if value is None or isinstance(value, int | float | str):
            return repr(value)
        if isinstance(value, bytearray | array):
            return repr(value)
        is_instance = type(value).__module__ in ("__main__", "collections", "types")
        if not isinstance(value, list | dict | set | deque) and not is_instance:
            return type(value).__name__
        if id(value) not in numbers:
            numbers[id(value)] = len(objects)
            objects.append(value)
        return numbers[id(value)]

    def contents(value):
        if isinstance(value, set):  # its objects are numbered elsewhere, or else only counted
            return sorted(repr(v) if type(v) is int else "object" for v in value)
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        attributes = [(n, reference(getattr(value, n))) for n in names if hasattr(value, n)]
        if isinstance(value, dict):
            items = OrderedDict.items(value) if type(value) is OrderedDict else dict.items(value)
            return attributes, [reference(pair) for pair in items]
        return attributes, [*map(reference, value)] if isinstance(value, list | deque) else None

    frames = [{name: reference(scope[name]) for name in sorted(scope)} for scope in scopes]
    return frames, [(type(value).__name__, contents(value)) for value in objects]


def without_scratch(variables):
    """The variables of comprehensions are a frame's own only in some versions, and moments."""
    return {name: value for name, value in variables.items() if name not in ("k", "row")}


def real_states(program):
    states, stack = [], []
    filename = program.__code__.co_filename

    def hook(frame, event, arg):
        code = frame.f_code
        if code.co_filename != filename or code.co_name.startswith("<"):
            return None
        if event == "call":
            stack.append(frame)
        scopes = [{name: eval(name, frame.f_globals) for name in OUTER_NAMES}]
        for one in stack:
            local = dict(one.f_locals)
            own = {name: local[name] for name in local if name not in one.f_code.co_freevars}
            scopes.append(without_scratch(own))
        states.append((event, code.co_name, frame.f_lineno, written_out(scopes)))
        if event == "return":
            stack.pop()
        return hook

    earlier = sys.gettrace()
    sys.settrace(hook)
    try:
        with suppress(IndexError):  # now and then a list is emptied
            program()
    finally:
        sys.settrace(earlier)
    return states


EVENTS = {Kind.CALL: "call", Kind.RESUME: "call", Kind.LINE: "line"}
EVENTS |= dict.fromkeys([Kind.RETURN, Kind.YIELD, Kind.RAISE], "return")


def check_program(seed):
    """Gives the number of steps compared."""
    source = generated_source(seed)
    real = deque(real_states(loaded(source)))
    run = Recorder().trace(loaded(source))
    assert isinstance(run.error, IndexError | None), f"{run.error!r} in\n{source}"
    compared = 0
    for state in run.states():
        if state.kind not in EVENTS:
            continue
        scopes = [state.globals, *(without_scratch(frame.variables) for frame in state.frames)]
        scopes[0] = {name: scopes[0][name] for name in OUTER_NAMES}
        moment = EVENTS[state.kind], state.call.name
        # Python also reports rounds of comprehensions, and the closing of generators.
        while real[0][:2] != moment or (moment[0] == "line" and real[0][2] != state.line):
            real.popleft()
        expected = real.popleft()
        assert written_out(scopes) == expected[3], f"seed {seed}, {expected[:3]} in\n{source}"
        compared += 1
    return compared
