"""Subscripts and values.  Integers are unsigned or small, so none overflows."""

from dataclasses import dataclass, field

from arrays import Array
from case import REAL, Case, Index, literal


def blend(case: Case, ctype: str, terms: list[str]) -> str:
    """A value in which every bit of the TERMS matters, and which stays finite."""
    if ctype not in REAL:
        return " + ".join(f"{2 * case.between(1, 9) + 1}u * {t}" for t in terms)
    suffix, most = "f" * (ctype == "float"), 110 // len(terms)
    return " + ".join(
        f"{case.between(most // 2, most) / 100}{suffix} * {t}" for t in terms
    )


def one_to_one(case: Case, i: Index) -> Index:
    """A subscript that differs for each value of I."""
    kind = case.between(0, 11)
    if kind == 0:
        return i.times(case.invariant(case.between(1, 3))).plus(
            literal(case.between(0, 1))
        )
    if kind == 1:
        return Index(f"({case.invariant(i.high)} - {i})", 0, i.high - i.low)
    if kind == 2:
        return i.plus(case.invariant(case.between(0, 3)))
    if kind == 3:
        return Index(
            f"(({i} + {case.between(1, 3)}) % {case.invariant(i.high + 1)})", 0, i.high
        )
    return i.plus(literal(1)) if kind == 4 else i


def table(case: Case, i: Index) -> Index:
    name, top = case.name("ix"), case.pick([i.high, i.high, 5])
    ctype = case.pick(["int", "long", "unsigned short"])
    case.setup.append(f"{ctype} *{name} = {case.allocate(name, i.high + 1)};")
    entry = f"(r * {case.pick([1, 7, 11])} + 3) % {top + 1}"
    case.setup.append(f"for (int r = 0; r <= {i.high}; r++) {name}[r] = {entry};")
    return Index(f"{name}[{i}]", 0, top)


def any_subscript(case: Case, i: Index) -> Index:
    kind, top = case.between(0, 19), i.high
    if kind == 0:
        return table(case, i)
    if kind == 1:
        return Index(f"({i} / {case.invariant(case.between(1, 3))})", 0, top)
    if kind == 2:
        n = case.invariant(case.between(1, top + 1))
        return Index(f"(({i} + {n} - 1) % {n})", 0, n.high - 1)
    if kind == 3:
        return i.times(case.invariant(0))
    if kind == 4:
        return case.invariant(case.between(0, top))
    if kind == 5 and top < 50:
        return Index(f"((unsigned char) ({i} + 250) / 8)", 0, 31)
    if kind < 10:
        forms = [
            f"{i} >> 1",
            f"{i} & 7",
            f"{i} ^ 1",
            f"{i} > 0 ? {i} - 1 : {top}",
            f"MIN ({i} + 1, {top})",
        ]
        forms += [
            f"MAX ((int) {i} - 2, 0)",
            f"abs ((int) {i} - 1)",
            f"({i} + 4294967295u + 1) % 4294967296",
        ]
        return Index(f"({case.pick(forms)})", 0, top + 1)
    if kind < 12 and i.low:
        return Index(f"({i} - 1)", i.low - 1, top - 1)
    return one_to_one(case, i)


@dataclass
class Scope:
    """What a statement can see.  Only by a RISK does it read what other
    iterations write."""

    case: Case
    sources: list[Array]
    target: Array
    risk: float
    indices: list[Index] = field(default_factory=list)
    home: list[Index] = field(default_factory=list)
    values: list[tuple[str, str]] = field(default_factory=list)  # Type and place.
    carried: list[tuple[str, str]] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    extras: list[Array] = field(default_factory=list)
    may_continue: bool = False

    def is_risky(self) -> bool:
        return self.case.chance(self.risk)

    def anywhere(self, array: Array) -> str:
        indices = self.indices + [self.case.pick(self.indices)] * array.rank
        if self.case.chance(0.2):
            self.case.random.shuffle(indices)
        return array.at([any_subscript(self.case, i) for i in indices[: array.rank]])

    def own_element(self) -> str:
        """An element of the target that belongs to this iteration."""
        subscripts = (self.home + [literal(self.case.between(0, 2))] * 2)[
            : self.target.rank
        ]
        if self.is_risky():
            axis = self.case.between(0, len(subscripts) - 1)
            own = subscripts[axis]
            neighbour = own.plus(literal(self.case.between(1, 2)))
            subscripts[axis] = (
                neighbour
                if self.case.chance(0.5)
                else any_subscript(self.case, self.case.pick([own, *self.indices]))
            )
        return self.target.at(subscripts)

    def operand(self) -> tuple[str, str]:
        case = self.case
        if self.carried and self.is_risky():
            return case.pick(self.carried)
        if self.values and case.chance(0.4):
            return case.pick(self.values)
        if case.chance(0.2):
            return self.target.ctype, self.own_element()
        if case.chance(0.2):
            return "int", case.pick(self.indices).text
        source = case.pick(self.sources)
        return source.ctype, self.anywhere(source)

    def whole(self, depth: int = 1) -> str:
        """An unsigned value."""
        if depth and self.case.chance(0.5):
            return f"({self.whole(depth - 1)} {self.case.pick('++-*^|')} {self.whole(depth - 1)})"
        ctype, place = self.operand()
        return f"({place} > 1 ? 5u : 2u)" if ctype in REAL else f"(unsigned) {place}"

    def small(self) -> str:
        return f"((int) ({self.whole()} % 61) - 20)"

    def real(self, depth: int = 1) -> str:
        if depth and self.case.chance(0.5):
            a, b = self.real(depth - 1), self.real(depth - 1)
            return self.case.pick(
                [
                    f"({a} + {b})",
                    f"({a} - 0.3 * {b})",
                    f"({a} * {b})",
                    f"sqrt (fabs ({a}))",
                ]
            )
        ctype, place = self.operand()
        return place if ctype in REAL else f"(double) {place}"

    def value(self, ctype: str) -> str:
        return self.real() if ctype in REAL else f"({ctype}) {self.whole()}"

    def condition(self) -> str:
        case, i = self.case, self.case.pick(self.indices)
        kind = case.between(0, 5)
        if kind == 0:
            return f"{i} {case.pick(['<', '>', '==', '!='])} {case.invariant(case.between(0, i.high))}"
        if kind == 1:
            return f"{i} % {case.between(2, 4)} == 1"
        if kind == 2:
            return f"{self.real(0)} > {case.pick([0, 2, 9])}"
        if kind == 3:
            return f"({self.condition()} {case.pick(['&&', '||'])} {self.whole(0)} % 3)"
        return (
            f"{self.whole(0)} & 2"
            if kind == 4
            else f"{case.invariant(case.between(0, 1))}"
        )
