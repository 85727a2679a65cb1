"""Race our public calls against the baselines: `python -m benchmarks [WORD]`.

Each side runs in a fresh process, in turn, and its median time counts. WORD picks some races.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PROGRAMS = ROOT / "build" / "baselines"
RELEASE = "21a53ab"  # the commit of 0.1.0
ROUNDS = 3
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of ru_maxrss


class Race(NamedTuple):
    job: str
    ours: str  # a contender and its arguments
    baseline: str  # a C program, a contender or `0.1.0` and a contender, and its arguments
    target: str = ""
    answer: int | None = None  # a known answer, where the baseline does a smaller job


class Result(NamedTuple):
    answer: int
    first: float  # seconds for the first call in a process
    later: float
    megabytes: float


NINE = "century.c 9 100"
TWELVE = 576_128  # also counted by a separate search on Fractions; the C would need an hour
RACES = [
    Race("`queens.count(16)`, one worker", "count_queens 16 1", "queens.c 16", "5x, 12x"),
    Race("`queens.count(16)`, two cores", "count_queens 16 2", "queens.c 16", "9x, 25x"),
    *(
        Race(f"`queens.count({n})`, one worker", f"count_queens {n} 1", f"queens.c {n}")
        for n in (13, 15, 17)
    ),
    Race(
        "`queens.count(18)`, one worker", "count_queens 18 1", "0.1.0 count_queens 18 1", "2x, 4x"
    ),
    Race("`puzzle.count()`", "count_solutions 9 100", NINE, "20x, 50x"),
    Race("puzzle: 1-9, target 2027", "count_solutions 9 2027", "century.c 9 2027"),
    Race("puzzle: 1-8, target 24", "count_solutions 8 24", "century.c 8 24"),
    Race("puzzle: 1-10, target 365", "count_solutions 10 365", "century.c 10 365"),
    Race("puzzle: all 1,641 as text", "write_solutions 9 100", NINE, "8x, 20x"),
    Race("puzzle: the 137,375 count", "count_solutions 9 100 1", NINE, "0.5x, 2x", 137_375),
    Race("`puzzle.count(range(1, 13))`", "count_solutions 12 100", NINE, "0.25x, 1x", TWELVE),
    Race("`puzzle.reachable` on 1-8, unpruned", "reachable_values 8", "plain_reachable_values 8"),
    Race("`BinaryTrees(16).batches()`", "tree_batches 16", "trees.c 16", "1x, 2x"),
    *(Race(f"`BinaryTrees({n}).batches()`", f"tree_batches {n}", f"trees.c {n}") for n in (15, 17)),
    Race("`for left, right in BinaryTrees(14)`", "tree_loop 14", "plain_tree_loop 14", "1.2x"),
    Race("`for left, right in BinaryTrees(11)`", "tree_loop 11", "plain_tree_loop 11"),
    Race(
        "`for left, right in BinaryTrees(14).pairs()`", "pair_loop 14", "plain_tree_loop 14", "3x"
    ),
    Race("parse 200,000 characters", "parse_infix 200000", "lark_infix 200000", "4x, 8x"),
    Race("parse 2,000 characters", "parse_infix 2000", "lark_infix 2000"),
]


def build_baselines():
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    for source in (ROOT / "benchmarks" / "baselines").glob("*.c"):
        compiler = os.environ.get("CC", "cc")
        subprocess.run([compiler, "-O3", "-o", PROGRAMS / source.stem, source, "-lm"], check=True)
    if not (PROGRAMS / "coursework").exists():
        archive = subprocess.check_output(["git", "archive", RELEASE, "coursework"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=PROGRAMS, check=True)


def run(side):
    name, *arguments = side.removeprefix("0.1.0").split()
    folder = PROGRAMS if side.startswith("0.1.0") else ROOT  # Python imports from here first
    contender = [sys.executable, "-m", "benchmarks.contenders", name]
    command = [PROGRAMS / name.removesuffix(".c")] if name.endswith(".c") else contender
    with subprocess.Popen([*command, *arguments], cwd=folder, stdout=subprocess.PIPE) as process:
        answer, *seconds = process.stdout.read().split()
        *_, usage = os.wait4(process.pid, 0)
    return Result(int(answer), float(seconds[0]), float(seconds[-1]), usage.ru_maxrss / MEGABYTE)


def row(race):
    run(race.ours)  # fills the compiler's cache on disk
    rounds = [(run(race.ours), run(race.baseline)) for _ in range(ROUNDS)]
    for ours, theirs in rounds:
        if ours.answer != (race.answer or theirs.answer):
            sys.exit(f"{race.job}: we say {ours.answer}, not {race.answer or theirs.answer}")
    ours, theirs = (
        Result(*map(median, zip(*side, strict=True))) for side in zip(*rounds, strict=True)
    )
    return [
        race.job,
        _seconds(theirs.later),
        f"{_seconds(ours.later)}, **{theirs.later / ours.later:.3g}x**",
        f"{_seconds(ours.first)}, {theirs.first / ours.first:.3g}x",
        f"{ours.megabytes:.0f}",
        race.target,
    ]


def _seconds(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def _print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    os.environ.update(TQDM_DISABLE="1", PYTHONPATH=str(ROOT))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    build_baselines()
    _print_row(["Job", "Baseline", "Ours", "Ours, first call", "Peak MB", "Must, aim"])
    _print_row(["---"] * 6)
    for race in RACES:
        if all(word in race.job for word in sys.argv[1:]):
            _print_row(row(race))
