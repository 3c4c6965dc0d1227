"""Compare ncxcc with gcc on random programs.  See docs/testing.md."""

import argparse
from pathlib import Path
import shlex
import sys
from typing import Callable

from case import Case, Statement, program
from regions import generate
from trial import Outcome, Setting, attempt

LEVELS = ["-O2", "-O0", "-O1", "-O3", "-Os", "-Og"]


def setting_of(seed: int, options: argparse.Namespace) -> Setting:
    flags = [LEVELS[seed % len(LEVELS)], "--ncx-quiet", *shlex.split(options.flags)]
    if options.target == "mpi":
        return Setting([*flags, "--ncx-target=mpi"], [(2, 2), (3 + seed % 2, 1)])
    return Setting(flags, [(0, 2), (0, 3), (0, 7)])


def reduce(case: Case, fails: Callable[[list[Case]], bool]) -> None:
    """Drop every statement that the failure does not need."""
    for lines in case.body, case.setup, case.finish:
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
        return bool(attempt(cases, setting, options.folder, []).failure)

    print(f"FAILED with {' '.join(setting.flags)}: {outcome.failure}")
    print("Suspects:", *(case.seed for case in outcome.suspects), flush=True)
    cases = outcome.suspects
    if not options.no_reduce:
        cases = isolate(cases, fails)
        if len(cases) == 1:
            reduce(cases[0], fails)
            print("\n".join(cases[0].lines()))
    path = options.folder / f"failure-{cases[0].seed}.c"
    path.write_text(program(cases))
    print(f"The reproducer is {path}", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--programs", type=int, default=1)
    parser.add_argument(
        "--regions",
        type=int,
        default=20,
        choices=range(1, 101),
        metavar="1..100",
        help="per program",
    )
    parser.add_argument("--target", choices=["openmp", "mpi"], default="openmp")
    parser.add_argument("--flags", default="", help="more options for ncxcc")
    parser.add_argument("--gcc-flags", default="", help="more options for gcc")
    parser.add_argument(
        "--folder", type=Path, default=Path("."), help="for programs and reproducers"
    )
    parser.add_argument(
        "--no-reduce", action="store_true", help="keep failing regions whole"
    )
    parser.add_argument(
        "--least-parallel",
        type=int,
        default=0,
        metavar="PERCENT",
        help="fail if fewer regions run in parallel",
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    failures = regions = parallel = 0
    for seed in range(options.seed, options.seed + options.programs):
        cases = [generate(100 * seed + k) for k in range(options.regions)]
        setting = setting_of(seed, options)
        outcome = attempt(
            cases, setting, options.folder, shlex.split(options.gcc_flags)
        )
        if outcome.failure:
            failures += 1
            report(outcome, setting, options)
        else:
            regions += len(cases)
            parallel += len(outcome.parallel)
            print(
                f"program {seed}: {len(outcome.parallel)} of {len(cases)} regions in parallel",
                flush=True,
            )
    print(
        f"{failures} of {options.programs} programs failed; in the rest, {parallel} of {regions} regions ran in parallel"
    )
    return int(failures > 0 or 100 * parallel < options.least_parallel * regions)


if __name__ == "__main__":
    sys.exit(main())
