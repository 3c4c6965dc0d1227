"""Finding the programs whose region takes longer than in gcc's build."""

import os
from pathlib import Path
import shlex
from typing import Sequence

from case import Case, other_file, program
from trial import FLAGS, Run, Setting, complaint, execute

# Nanoseconds that a region may lose, however brief it is: its launches' tests.
SLACK = 100
# On ranks, each reading of the clock is a message too.
RANKS_SLACK = 3000
# Milliseconds for each of many regions.  One alone gets those of stopwatch.h, in
# which the governor has time to compare whole steps.
BATCH_ROUNDS = 10


def times_of(
    compiler: Sequence[str], run: Sequence[str], folder: Path, setting: Setting
) -> dict[int, int]:
    """The nanoseconds of each seed's region."""
    sources = ["case.c", "other.c"]
    for command in [*compiler, *FLAGS, *sources, "-o", run[-1], "-lm"], run:
        result = execute(command, folder, setting)
        if result.returncode:
            raise SystemExit(complaint(shlex.join(command), result))
    pairs = (line.split() for line in result.stderr.splitlines())
    return {int(seed): int(time) for seed, time in pairs}


def slowdowns(
    cases: Sequence[Case], setting: Setting, folder: Path, ratio: float
) -> list[tuple[Case, int, int]]:
    """The CASES that take over RATIO times as long, with gcc's time and ncxcc's.
    They run with the default settings, on every core."""
    (folder / "case.c").write_text(program(cases, is_timed=True))
    (folder / "other.c").write_text(other_file(cases))
    own = [flag for flag in setting.flags if not flag.startswith("-fchecking")]
    own += [f"-DSTOPWATCH_ROUNDS={BATCH_ROUNDS}"] * (len(cases) > 1)
    shared = [flag for flag in own if not flag.startswith("--ncx-")]
    gcc = [os.environ.get("NCX_GCC", "gcc"), *shared, *setting.gcc_flags]
    plain = times_of(gcc, ["./plain"], folder, setting)
    cores, defaults = len(os.sched_getaffinity(0)), ("NCX_MIN_WORK=", "NCX_PROFILE=")
    has_ranks = "--ncx-target=mpi" in own
    run = Run(cores, 1, defaults) if has_ranks else Run(0, cores, defaults)
    slack = RANKS_SLACK if has_ranks else SLACK
    ncxcc = [os.environ.get("NCXCC", "ncxcc"), *own]
    ours = times_of(ncxcc, run.command(), folder, setting)
    return [
        (case, plain[case.seed], ours[case.seed])
        for case in cases
        if ours[case.seed] > ratio * plain[case.seed] + slack
    ]
