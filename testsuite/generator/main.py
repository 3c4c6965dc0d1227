"""Compare ncxcc with gcc on random programs.  See docs/testing.md."""

import argparse
from collections import Counter
from pathlib import Path
import random
import shlex
import sys
from typing import Callable

import affine
import callees
from case import Case, Statement, other_file, program
import eliminations
import files
import guesses
import hazards
import homes
import irregular
import lockstep
import models
import nests
import ordered
import pipelines
import scratch
import speed
import steps
import sums
import tissue
from trial import Outcome, Run, Setting, attempt
import wavefronts
import wiring

LEVELS = "2,0,3nr,1,3,s,g,2n,2r"
# What a letter after a level adds.  Under -frounding-math, programs change modes.
LEVEL_FLAGS = {"n": "-march=native", "r": "-frounding-math"}
LAYOUTS = ["source", "first-read", "p1", "p2", "p3", "p1+p2", "p2+p3", "p1+p2+p3"]

# Counters of the profile that show which mechanisms a program reached.
COUNTERS = """queued tiled contracted slices panels register_tiled ahead rollbacks lookahead
stages laid_out cut guesses_kept guesses_dropped
tasks_in_place pipelined messages fallbacks""".split()

# Each kind of program, and its share.
KINDS: dict[str, tuple[Callable[[Case], None], int]] = {
    "nests": (nests.generate, 5),
    "independent": (nests.independent, 1),
    "ordered": (ordered.generate, 0),
    "scratch": (scratch.generate, 3),
    "steps": (steps.generate, 5),
    "convergence": (steps.converging, 0),
    "pipelines": (pipelines.generate, 1),
    "affine": (affine.generate, 5),
    "eliminations": (eliminations.generate, 0),
    "files": (files.generate, 0),
    "lockstep": (lockstep.generate, 1),
    "graph": (wiring.generate, 3),
    "tissue": (tissue.generate, 3),
    "large-tissue": (tissue.large, 0),
    "unordered": (wiring.unordered, 1),
    "speculate": (guesses.speculate, 1),
    "tasks": (guesses.tasks, 1),
    "hazards": (hazards.generate, 3),
    "wavefronts": (wavefronts.generate, 0),
    "sums": (sums.generate, 0),
    "callees": (callees.generate, 0),
    "models": (models.generate, 0),
    "irregular": (irregular.generate, 0),
    "homes": (homes.generate, 0),
}


def generate(seed: int, kinds: list[str] | None) -> Case:
    """A seed and a kind make a program, whatever it is compiled with."""
    shares = [kind for kind, (_, share) in KINDS.items() for _ in range(share)]
    choices = kinds or shares
    case = Case(seed, choices[seed % len(choices)])
    KINDS[case.kind][0](case)
    return case


def runs_of(seed: int, options: argparse.Namespace) -> list[Run]:
    """NCX_MIN_WORK=0 forces sharing and tiny tiles.  With other values the cost
    models decide, and only a run without a profile skips small launches."""
    pick = random.Random(seed).choice
    layout = f"NCX_LAYOUT={pick(LAYOUTS)}"
    small = "NCX_MIN_WORK=1", f"NCX_CACHE={pick([1, 4, 16])}K"
    usual = f"NCX_MIN_WORK={pick(['', '', 500])}", "NCX_PROFILE=", small[1]
    memory = "NCX_MEMORY=64K"
    if options.target == "mpi":
        broadcast = f"NCX_BCAST={pick(['tree', 'ring'])}"
        others = pick([(layout,), (layout,), small, usual])
        if options.many_ranks:
            return [
                Run(pick(range(5, 9)), 1, (memory,)),
                Run(pick(range(9, 17)), 1, (broadcast, *others)),
            ]
        return [
            Run(2, pick([1, 2]), (memory,)),
            Run(pick([3, 4]), 1, (broadcast, *others)),
        ]
    return [
        Run(0, 2, (memory,)),
        Run(0, pick([1, 3, 7]), (layout,)),
        Run(0, pick([2, 3]), small),
        Run(0, 3, usual),
    ]


def setting_of(seed: int, options: argparse.Namespace) -> Setting:
    levels = options.levels.split(",")
    level, *letters = levels[seed // options.batch % len(levels)]
    shared = [LEVEL_FLAGS[letter] for letter in letters]
    flags = [f"-O{level}", *shared, "-fchecking=2"]
    flags += ["--ncx-quiet", "--ncx-scop", f"--ncx-target={options.target}"]
    flags += shlex.split(options.flags)
    runs = runs_of(seed, options)
    return Setting(flags, shared + shlex.split(options.gcc_flags), runs, options.timeout)


def reduce(case: Case, fails: Callable[[list[Case]], bool]) -> None:
    """Drop every statement that the failure does not need."""
    for lines in case.body, case.functions, case.setup, case.finish:
        for number in reversed(range(len(lines))):
            if isinstance(lines[number], Statement):
                line = lines.pop(number)
                if not fails([case]):
                    lines.insert(number, line)


def isolate(cases: list[Case], fails: Callable[[list[Case]], bool]) -> list[Case]:
    while len(cases) > 1:
        halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        half = next(filter(fails, halves), None)
        if not half:
            break
        cases = half
    return cases


def report(outcome: Outcome, setting: Setting, options: argparse.Namespace) -> None:
    def fails(cases: list[Case]) -> bool:
        return bool(attempt(cases, setting, options.folder).failure)

    print(f"FAILED with {' '.join(setting.flags)}: {outcome.failure}")
    cases = outcome.suspects
    print("Suspects:", *(f"{case.seed} ({case.kind})" for case in cases), flush=True)
    if not options.no_reduce:
        cases = isolate(cases, fails)
        if len(cases) == 1:
            reduce(cases[0], fails)
            print("\n".join(cases[0].lines()))
    path = options.folder / f"failure-{cases[0].seed}.c"
    path.write_text(program(cases))
    if others := other_file(cases):
        path.with_suffix(".other.c").write_text(others)
    print(f"The reproducer is {path}", flush=True)


def compare_speed(seeds: range, options: argparse.Namespace) -> int:
    """A slowdown counts if it shows again in a program of its own."""
    found = timed = 0
    for first in seeds[:: options.batch]:
        batch = range(first, min(first + options.batch, seeds.stop))
        setting = setting_of(first, options)

        def slowdowns(cases: list[Case]) -> list[tuple[Case, int, int]]:
            return speed.slowdowns(cases, setting, options.folder, options.slower)

        cases = [generate(seed, options.kind) for seed in batch]
        # gcc's build of a lockstep region is told the answer.
        cases = [case for case in cases if case.kind != "lockstep"]
        timed += len(cases)
        for suspect, _, _ in slowdowns(cases):
            for case, plain, ours in slowdowns([suspect]):
                if not options.no_reduce:
                    reduce(case, lambda cases: bool(slowdowns(cases)))
                path = options.folder / f"slow-{case.seed}.c"
                path.write_text(program([case], is_timed=True))
                print(
                    f"SLOW with {setting.flags[0]}: {case.seed} ({case.kind}) takes",
                    f"{ours} ns, and {plain} with gcc.  The reproducer is {path}",
                    flush=True,
                )
                found += 1
    print(f"{timed - found} of {timed} programs keep gcc's speed")
    return int(found > 0)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="of the first program")
    add("--programs", type=int, default=25)
    add("--kind", action="append", choices=KINDS, help="only these")
    add("--batch", type=int, default=25, help="programs in one source file")
    add("--levels", default=LEVELS, help="of -O, taken in turn by the batches")
    add("--target", choices=["openmp", "mpi"], default="openmp")
    add("--many-ranks", action="store_true", help="run on 5 to 16, not 2 to 4")
    add("--flags", default="", help="more options for ncxcc")
    add("--gcc-flags", default="", help="more options for gcc")
    add("--folder", type=Path, default=Path("."), help="for programs and reproducers")
    add("--timeout", type=int, default=300, help="seconds for each command")
    add("--no-reduce", action="store_true", help="keep failing programs whole")
    add(
        "--slower",
        type=float,
        metavar="RATIO",
        help="compare times, not answers: fail if a region takes RATIO times gcc's",
    )
    add("--print", action="store_true", help="only print the source")
    add(
        "--least-parallel",
        type=int,
        default=0,
        metavar="PERCENT",
        help="fail if fewer programs run in parallel",
    )
    add(
        "--reach",
        action="append",
        default=[],
        choices=COUNTERS,
        help="fail if no program's profile has this counter",
    )
    options = parser.parse_args()
    if options.batch < 1 or options.programs < 1 or options.seed < 0:
        parser.error("--batch and --programs start from 1, and --seed from 0")
    return options


def main() -> int:
    options = parse_options()
    seeds = range(options.seed, options.seed + options.programs)
    if options.print:
        print(program([generate(seed, options.kind) for seed in seeds]))
        return 0

    options.folder.mkdir(parents=True, exist_ok=True)
    if options.slower is not None:
        return compare_speed(seeds, options)

    agreed: Counter[str] = Counter()
    parallel: Counter[str] = Counter()
    reached: Counter[str] = Counter()
    sharing = {"spread"} if options.target == "mpi" else {"parallel", "guesses_kept"}
    for first in seeds[:: options.batch]:
        batch = range(first, min(first + options.batch, seeds.stop))
        cases = [generate(seed, options.kind) for seed in batch]
        setting = setting_of(first, options)
        while cases and (outcome := attempt(cases, setting, options.folder)).failure:
            report(outcome, setting, options)
            cases = [case for case in cases if case not in outcome.suspects]
        for case in cases:
            agreed[case.kind] += 1
            parallel[case.kind] += bool(outcome.counters[case.seed] & sharing)
            reached.update(outcome.counters[case.seed])
    for kind in agreed:
        print(f"{kind}: {parallel[kind]} of {agreed[kind]} in parallel")
    print("Programs with", ", ".join(f"{key}: {reached[key]}" for key in COUNTERS))
    print(
        f"{agreed.total()} of {len(seeds)} programs agree; {parallel.total()} ran in parallel"
    )
    is_lazy = 100 * parallel.total() < options.least_parallel * len(seeds)
    is_lazy |= not all(reached[key] for key in options.reach)
    return int(agreed.total() < len(seeds) or is_lazy)


if __name__ == "__main__":
    sys.exit(main())
