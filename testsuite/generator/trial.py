"""Building one program with gcc and with ncxcc, and comparing the runs."""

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
class Setting:
    flags: list[str]
    runs: list[tuple[int, int]]  # Ranks (0 without MPI) and threads.


@dataclass
class Outcome:
    failure: str = ""
    suspects: list[Case] = field(default_factory=list)
    parallel: set[int] = field(default_factory=set)  # Seeds of cases.


def execute(
    command: Sequence[str], folder: Path, **variables: str
) -> subprocess.CompletedProcess[str]:
    """timeout ends the command's children too, and then has the status 124."""
    return subprocess.run(
        ["timeout", str(SECONDS), *command],
        cwd=folder,
        env={**os.environ, **variables},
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


def shared_out(cases: Sequence[Case], profile: Path, key: str) -> set[int]:
    lines = json.loads(profile.read_text())["lines"]
    return {cases[entry["line"] // 1000 - 1].seed for entry in lines if entry[key]}


def attempt(
    cases: list[Case], setting: Setting, folder: Path, gcc_flags: list[str]
) -> Outcome:
    (folder / "case.c").write_text(program(cases))
    expected = reference(folder, gcc_flags)
    compiler = [
        os.environ.get("NCXCC", "ncxcc"),
        *FLAGS,
        "-fchecking=2",
        *setting.flags,
    ]
    result = execute([*compiler, "case.c", "-o", "ncx", "-lm"], folder)
    if result.returncode:
        named = [
            case for case in cases if re.search(rf"\bcase_{case.seed}\b", result.stderr)
        ]
        return Outcome(complaint("the compiler", result), named or cases)

    outcome = Outcome()
    for ranks, threads in setting.runs:
        launcher = (
            [*shlex.split(os.environ.get("MPIEXEC", "mpiexec")), "-n", str(ranks)]
            if ranks
            else []
        )
        result = execute(
            [*launcher, "./ncx"],
            folder,
            OMP_NUM_THREADS=str(threads),
            NCX_MIN_WORK="0",
            OMP_WAIT_POLICY="passive",
            NCX_PROFILE="profile.json",
        )
        what, lines = (
            f"the run with ranks={ranks} threads={threads}",
            result.stdout.splitlines(),
        )
        wrong = [case for case, line in zip(cases, expected) if line not in lines]
        if result.returncode:
            return Outcome(complaint(what, result), wrong[:1] or cases)
        if lines != expected:
            return Outcome(f"{what} gives a wrong answer", wrong or cases)
        outcome.parallel |= shared_out(
            cases, folder / "profile.json", "spread" if ranks else "parallel"
        )
    return outcome
