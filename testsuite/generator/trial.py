"""Building a batch of programs with gcc and with ncxcc, and comparing the runs."""

from dataclasses import dataclass, field
import json
import os
from pathlib import Path
import re
import shlex
import subprocess
from typing import Sequence

from case import Case, program

SECONDS = 300
FLAGS = ["-w", "-ffp-contract=off"]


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


@dataclass
class Outcome:
    failure: str = ""
    suspects: list[Case] = field(default_factory=list)
    parallel: set[int] = field(default_factory=set)  # Seeds of cases.


def execute(command: Sequence[str], folder: Path) -> subprocess.CompletedProcess[str]:
    """timeout ends the command's children too, and then has the status 124."""
    return subprocess.run(
        ["timeout", str(SECONDS), *command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def complaint(what: str, result: subprocess.CompletedProcess[str]) -> str:
    return f"{what} has the status {result.returncode}\n{result.stderr[:1500]}"


def reference(folder: Path, flags: list[str]) -> list[str]:
    for command in [
        os.environ.get("NCX_GCC", "gcc"),
        *FLAGS,
        *flags,
        "case.c",
        "-o",
        "plain",
        "-lm",
    ], ["./plain"]:
        result = execute(command, folder)
        if result.returncode:
            raise SystemExit(
                complaint(
                    f"The generator is at fault: in {folder}, {command[0]}", result
                )
            )
    return result.stdout.splitlines()


def shared_out(cases: Sequence[Case], profile: Path, run: Run) -> set[int]:
    keys = ["spread"] if run.ranks else ["parallel", "guesses_kept"]
    return {
        cases[entry["line"] // 1000 - 1].seed
        for entry in json.loads(profile.read_text())["lines"]
        if entry["line"] >= 1000 and any(entry[key] for key in keys)
    }


def attempt(cases: list[Case], setting: Setting, folder: Path) -> Outcome:
    (folder / "case.c").write_text(program(cases))
    expected = reference(folder, setting.gcc_flags)
    compiler = [os.environ.get("NCXCC", "ncxcc"), *FLAGS, *setting.flags]
    result = execute([*compiler, "case.c", "-o", "ncx", "-lm"], folder)
    if result.returncode:
        lines = re.findall(r"^case\.c:(\d+)\d{3}:", result.stderr, re.MULTILINE)
        named = [cases[k - 1] for k in sorted(set(map(int, lines)))]
        return Outcome(complaint("the compiler", result), named or cases)

    outcome = Outcome()
    for run in setting.runs:
        result = execute(run.command(), folder)
        what, lines = shlex.join(run.command()), result.stdout.splitlines()
        wrong = [case for case, line in zip(cases, expected) if line not in lines]
        if result.returncode:
            return Outcome(complaint(what, result), wrong[:1] or cases)
        if lines != expected:
            return Outcome(f"{what} gives a wrong answer", wrong or cases)
        outcome.parallel |= shared_out(cases, folder / "profile.json", run)
    return outcome
