"""Compare NCX with hand-written parallel code and with plain gcc.

"make bench" runs this, and names the tools in the environment: NCXCC, NCX_GCC,
MPIEXEC (empty without MPI) and MPI_FLAGS.
"""

import argparse
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

BENCH = Path(__file__).resolve().parent
FLAGS = ["-O3", "-march=native", "-ffp-contract=off"]
OPTIMISERS = {
    "graphite": ["-floop-nest-optimize", "-floop-parallelize-all", "-ftree-parallelize-loops=2"],
    "polly": ["-mllvm", "-polly", "-mllvm", "-polly-parallel", "-mllvm",
              "-polly-vectorizer=stripmine", "-l:libgomp.so.1"],
}


class RowError(Exception):
    """A row could not be measured."""


@dataclass
class Side:
    """One way to build and run a program."""

    compiler: str
    sources: list[Path]
    flags: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=lambda: {"OMP_NUM_THREADS": "1"})
    ranks: int = 0
    libraries: list[str] = field(default_factory=list)
    rounds_otherwise: bool = False


@dataclass
class Row:
    name: str
    arguments: list[str]
    ours: Side
    theirs: Side
    goal: float
    of_memory: bool


@dataclass
class Run:
    digests: dict[str, str]
    seconds: float
    mebibytes: float


def parse_side(text: str, example: str) -> Side:
    compiler, *words = text.split()
    side = Side(compiler, sorted((BENCH.parent / "examples" / example).glob("*.c")))
    side.flags += OPTIMISERS.get(compiler, [])
    for word in words:
        name, _, value = word.partition("=")
        if word == "inexact":
            side.rounds_otherwise = True
        elif word.startswith("-l"):
            side.libraries.append(word)
        elif word.startswith("-"):
            side.flags.append(word)
        elif word.endswith(".c"):
            side.sources = [BENCH / "baselines" / word]
        elif name == "ranks":
            side.ranks = int(value)
        else:
            side.env["OMP_NUM_THREADS" if name == "threads" else name] = value
    return side


def parse_row(line: str) -> Row:
    try:
        name, program, ours, theirs, goal = (cell.strip() for cell in line.split("|"))
        example, *arguments = program.split()
        return Row(name, arguments, parse_side(ours, example), parse_side(theirs, example),
                   float(goal.removesuffix("MiB")), goal.endswith("MiB"))
    except ValueError as error:
        sys.exit(f"bench: bad row '{line}': {error}")


def plain_compiler(side: Side) -> str:
    return "clang" if side.compiler == "polly" else os.environ["NCX_GCC"]


def is_available(side: Side) -> bool:
    """Compilers may be built without their loop optimisers, and libraries be missing."""
    if side.compiler not in OPTIMISERS and not side.libraries:
        return True
    command = [plain_compiler(side), *FLAGS, *side.flags, *map(str, side.sources), "-o", os.devnull,
               *side.libraries, "-lm"]
    return (shutil.which(command[0]) is not None
            and subprocess.run(command, capture_output=True, check=False).returncode == 0)


def build(side: Side, program: Path) -> None:
    if side.compiler == "ncxcc":
        compiler, mpi_flags = os.environ["NCXCC"], "--ncx-target=mpi"
    else:
        compiler, mpi_flags = plain_compiler(side), os.environ["MPI_FLAGS"]
    command = [compiler, *FLAGS, *side.flags, *map(str, side.sources), "-o", str(program),
               *side.libraries, "-lm", *shlex.split(mpi_flags if side.ranks else "")]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RowError(f"does not build:\n{result.stderr}")


def digest(path: Path) -> str:
    """Reads in pieces, because a child's peak memory starts at its parent's."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def run(side: Side, program: Path, arguments: list[str]) -> Run:
    """Times the whole process, and digests its output and the files it leaves."""
    launcher = [*shlex.split(os.environ["MPIEXEC"]), "-n", str(side.ranks)]
    command = [*(launcher if side.ranks else []), str(program), *arguments]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "stdout").open("wb") as stdout:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=os.environ | side.env,
                                 stdin=subprocess.DEVNULL, stdout=stdout)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise RowError(f"{program.name} exits with status {child.returncode}")
        digests = {path.name: digest(path) for path in Path(folder).iterdir()}
    return Run(digests, seconds, usage.ru_maxrss / 1024)


def count_guesses(side: Side, program: Path, arguments: list[str]) -> str:
    """In a run of its own, because counting takes time."""
    profile = program.with_suffix(".json")
    run(replace(side, env=side.env | {"NCX_PROFILE": str(profile)}), program, arguments)
    lines = json.loads(profile.read_text())["lines"]
    kept, dropped = (sum(line[f"guesses_{key}"] for line in lines) for key in ("kept", "dropped"))
    return f"; guesses: {kept} kept, {dropped} dropped"


def run_both(row: Row, repeats: int) -> tuple[list[Run], list[Run]]:
    """The sides alternate, so that a slow spell of the machine hits both."""
    ours: list[Run] = []
    theirs: list[Run] = []
    with tempfile.TemporaryDirectory() as folder:
        build(row.ours, Path(folder, "ours"))
        build(row.theirs, Path(folder, "theirs"))
        for _ in range(repeats):
            ours.append(run(row.ours, Path(folder, "ours"), row.arguments))
            theirs.append(run(row.theirs, Path(folder, "theirs"), row.arguments))
            if ours[-1].digests != theirs[-1].digests and not row.theirs.rounds_otherwise:
                raise RowError("the outputs differ")
    return ours, theirs


def measure(row: Row, repeats: int) -> str:
    """Takes the best time, since noise only ever adds to it."""
    runs = run_both(row, 1 if row.of_memory else repeats)
    if row.of_memory:
        ours, theirs = (side[0].mebibytes for side in runs)
        figures = f"{ours:5.0f} MiB {theirs:5.0f} MiB {'':7} {row.goal:4.0f} MiB"
        met = ours <= row.goal
    else:
        ours, theirs = (min(each.seconds for each in side) for side in runs)
        figures = f"{ours:7.2f} s {theirs:7.2f} s {theirs / ours:6.2f}x {row.goal:7.2f}x"
        met = theirs / ours >= row.goal
    source = row.theirs.sources[0]
    against = source.name if source.parent.name == "baselines" else row.theirs.compiler
    if row.name.startswith("speculate/"):
        with tempfile.TemporaryDirectory() as folder:
            build(row.ours, Path(folder, "ours"))
            against += count_guesses(row.ours, Path(folder, "ours"), row.arguments)
    return f"{figures} {'met' if met else 'MISSED':6} {against}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="the rows whose name contains one of these")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--rows", type=Path, default=BENCH / "rows.txt")
    options = parser.parse_args()
    lines = options.rows.read_text().splitlines()
    rows = [parse_row(line) for line in lines if line.strip() and not line.startswith("#")]
    rows = [row for row in rows if any(part in row.name for part in options.only or [""])]
    if not rows or options.repeats < 1:
        parser.error(f"nothing to measure; the rows are in {options.rows}")

    print(f"{'':22}{'NCX':>9} {'other':>9} {'ratio':>7} {'goal':>8} {'':6} the other")
    status = 0
    for row in rows:
        if (row.ours.ranks or row.theirs.ranks) and not os.environ["MPIEXEC"]:
            result = "skipped: built without MPI"
        elif not is_available(row.theirs):
            result = f"skipped: no {' '.join(row.theirs.libraries) or row.theirs.compiler} here"
        else:
            try:
                result = measure(row, options.repeats)
            except RowError as error:
                result, status = f"FAILED: {error}", 1
        print(f"{row.name:22}{result}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
