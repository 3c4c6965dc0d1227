"""One program: a function with a region, which prints a hash of all it computed.
Many share a source file, since starting compilers and ranks costs most."""

from dataclasses import dataclass
from pathlib import Path
import random
from typing import Sequence, TypeVar

T = TypeVar("T")

SIGNED = ["int", "int", "int", "long", "long long", "short", "signed char"]
UNSIGNED = ["unsigned", "unsigned", "size_t", "unsigned short", "unsigned char"]
REAL = ["double", "double", "float"]


@dataclass(frozen=True)
class Index:
    """A C expression whose value lies in LOW..HIGH, and is never negative."""

    text: str
    low: int
    high: int

    def __str__(self) -> str:
        return self.text

    def plus(self, other: "Index") -> "Index":
        if other.text == "0":
            return self
        return Index(
            f"({self} + {other})", self.low + other.low, self.high + other.high
        )

    def shifted(self, offset: int) -> "Index":
        text = f"({self} {'+-'[offset < 0]} {abs(offset)})" if offset else self.text
        return Index(text, self.low + offset, self.high + offset)

    def times(self, other: "Index") -> "Index":
        return Index(
            f"({other} * {self})", self.low * other.low, self.high * other.high
        )


def literal(value: int) -> Index:
    return Index(str(value), value, value)


class Statement(str):
    """A line that can be dropped without making the program undefined."""


class Case:
    def __init__(self, seed: int, kind: str) -> None:
        self.seed, self.kind = seed, kind
        self.random = random.Random(seed)
        self.names = 0
        self.has_large_frame = False
        self.file_scope: list[str] = []
        self.functions: list[str] = []
        self.other_file: list[str] = []
        self.setup: list[str] = []
        self.late_setup: list[str] = []  # Once the arrays exist.
        self.body: list[str] = []
        self.finish: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def name(self, stem: str, is_global: bool = False) -> str:
        self.names += 1
        return f"{stem}{self.names}" + (f"_{self.seed}" if is_global else "")

    def variable(self, stem: str, ctype: str, value: str, is_seen: bool = True) -> str:
        """A new scalar: a local, a global, a member or the target of a pointer."""
        home = self.pick(
            ["local"] * 5 + ["global", "global", "member", "arrow", "star"]
        )
        name = place = self.name(stem, home == "global")
        if home == "local":
            self.setup.append(f"{ctype} {name} = {value};")
        elif home == "global":
            self.file_scope.append(f"{self.pick(['static ', ''])}{ctype} {name};")
        elif home == "member":
            self.setup.append(f"struct {{ char c; {ctype} v; }} {name};")
            place = f"{name}.v"
        elif home == "arrow":
            self.setup.append(
                f"struct {{ long c; {ctype} v; }} *{name} = {self.allocate(name)};"
            )
            place = f"{name}->v"
        else:
            self.setup.append(f"{ctype} *{name} = {self.allocate(name)};")
            place = f"(*{name})"
        if home != "local":
            self.setup.append(f"{place} = {value};")
        if is_seen:
            self.finish.insert(0, see(ctype, place))
        return place

    def allocate(self, pointer: str, count: int = 1) -> str:
        self.finish.append(f"free ({pointer});")
        call = f"malloc ({count} * sizeof *{pointer})"
        return f"hide ({call})" if self.chance(0.5) else call

    def invariant(self, value: int) -> Index:
        """VALUE, which the compiler may or may not know."""
        if self.chance(0.3):
            return literal(value)
        ctype = self.pick(
            [t for t in SIGNED + UNSIGNED if value < 128 or "char" not in t]
        )
        return Index(
            self.variable("n", ctype, f"number ({value})", False), value, value
        )

    def size(self, value: int) -> Index:
        """VALUE, in a local int or as a constant."""
        if self.chance(0.25):
            return literal(value)
        name = self.name("n")
        self.setup.append(f"int {name} = number ({value});")
        return Index(name, value, value)

    def lines(self, is_timed: bool = False) -> list[str]:
        return [
            *self.file_scope,
            *self.functions,
            f"OPAQUE void case_{self.seed} (void) {{ errno = 0;",
            *self.setup,
            *self.late_setup,
            f"change_modes ({self.seed});",
            *(["stopwatch_begin ();"] if is_timed else []),
            *self.body,
            *(["stopwatch_end ();"] if is_timed else []),
            *self.finish,
            f'printf ("{self.seed} %lx\\n", hash); fflush (stdout); hash = 0;',
            "}",
        ]


def see(ctype: str, place: str) -> Statement:
    return Statement(f"{'see_real' if ctype in REAL else 'see'} ({place});")


def other_file(cases: Sequence[Case]) -> str:
    """The source that is linked with the program."""
    return "".join(line + "\n" for case in cases for line in case.other_file)


def program(cases: Sequence[Case], is_timed: bool = False) -> str:
    """The source.  Case number K has the line numbers from 1000 * (K + 1)."""
    headers = ["prelude.h", "stopwatch.h"] if is_timed else ["prelude.h"]
    lines = [Path(__file__).with_name(name).read_text() for name in headers]
    for number, case in enumerate(cases):
        lines += [f"#line {1000 * (number + 1)}", *case.lines(is_timed)]
    call = "stopwatch_measure ({0}, case_{0});" if is_timed else "case_{0} ();"
    calls = " ".join(call.format(case.seed) for case in cases)
    return "\n".join([*lines, f"int main (void) {{ {calls} }}", ""])
