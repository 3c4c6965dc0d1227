"""Building a batch of programs with gcc and with ncxcc, and comparing the runs."""

from collections import defaultdict
from dataclasses import dataclass, field
import json
import os
from pathlib import Path
import re
import shlex
import subprocess
from typing import Sequence

from case import Case, other_file, program

FLAGS = ["-w", "-ffp-contract=off"]
SOURCES = ["case.c", "other.c"]


@dataclass
class Run:
    ranks: int  # 0 without MPI.
    threads: int
    variables: tuple[str, ...] = ()

    def command(self) -> list[str]:
        launcher = shlex.split(os.environ.get("MPIEXEC", "mpiexec"))
        return [
            *["env", f"OMP_NUM_THREADS={self.threads}", "OMP_WAIT_POLICY=passive"],
            *["NCX_MIN_WORK=0", "NCX_PROFILE=profile.json", *self.variables],
            *([*launcher, "-n", str(self.ranks)] if self.ranks else []),
            "./ncx",
        ]


@dataclass
class Setting:
    flags: list[str]
    gcc_flags: list[str]
    runs: list[Run]
    seconds: int


@dataclass
class Outcome:
    failure: str = ""
    suspects: list[Case] = field(default_factory=list)
#For each seed, the counters of the profile that are not zero.
    counters: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))


def execute(
    command: Sequence[str], folder: Path, setting: Setting
) -> subprocess.CompletedProcess[str]:
    """timeout ends the command's children too, and then has the status 124."""
    return subprocess.run(
        ["timeout", str(setting.seconds), *command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def complaint(what: str, result: subprocess.CompletedProcess[str]) -> str:
    return f"{what} has the status {result.returncode}\n{result.stderr[:1500]}"


def reference(folder: Path, setting: Setting) -> list[str]:
    gcc = [os.environ.get("NCX_GCC", "gcc"), *FLAGS, *setting.gcc_flags]
    for command in [*gcc, *SOURCES, "-o", "plain", "-lm"], ["./plain"]:
        result = execute(command, folder, setting)
        if result.returncode:
            what = f"The generator is at fault: in {folder}, {command[0]}"
            raise SystemExit(complaint(what, result))
    return result.stdout.splitlines()


def lines_of(case: Case, lines: list[str]) -> list[str]:
    return [line for line in lines if line.startswith(f"{case.seed} ")]


def note_counters(outcome: Outcome, cases: Sequence[Case], profile: Path) -> None:
    for entry in json.loads(profile.read_text())["lines"]:
        if entry["line"] >= 1000:
            seed = cases[entry["line"] // 1000 - 1].seed
            outcome.counters[seed].update(key for key in entry if entry[key])


def attempt(cases: list[Case], setting: Setting, folder: Path) -> Outcome:
    (folder / "case.c").write_text(program(cases))
    (folder / "other.c").write_text(other_file(cases))
    expected = reference(folder, setting)
    compiler = [os.environ.get("NCXCC", "ncxcc"), *FLAGS, *setting.flags]
    result = execute([*compiler, *SOURCES, "-o", "ncx", "-lm"], folder, setting)
    if result.returncode:
        seeds = re.findall(r"In function \W\w+_(\d+)", result.stderr)
        named = [case for case in cases if str(case.seed) in seeds]
        return Outcome(complaint("the compiler", result), named or cases)

    outcome = Outcome()
    for run in setting.runs:
        result = execute(run.command(), folder, setting)
        what, lines = shlex.join(run.command()), result.stdout.splitlines()
        wrong = [c for c in cases if lines_of(c, lines) != lines_of(c, expected)]
        if result.returncode:
            return Outcome(complaint(what, result), wrong[:1] or cases)
        if lines != expected:
            return Outcome(f"{what} gives a wrong answer", wrong or cases)
        if "NCX_PROFILE=" not in run.variables:
            note_counters(outcome, cases, folder / "profile.json")
    return outcome
