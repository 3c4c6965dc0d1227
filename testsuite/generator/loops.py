"""The ways to write a counted loop."""

from dataclasses import dataclass

from case import SIGNED, UNSIGNED, Case, Index, literal


@dataclass
class Loop:
    before: str
    head: str
    tail: str
    index: Index
    may_continue: bool = True


def counter(case: Case, highest: int) -> tuple[str, str, str]:
    """Its type, its name, and what to write where it is first assigned."""
    ctype = case.pick(
        [t for t in SIGNED + UNSIGNED if highest < 120 or "char" not in t]
    )
    if case.chance(0.6):
        name = case.name("i")
        return ctype, name, f"{ctype} {name}"
    name = case.variable("i", ctype, "77")
    return ctype, name, name


def upward(case: Case, low: Index, high: Index) -> Loop:
    _, i, first = counter(case, high.high)
    tests = [f"{i} < {high}"] * 4 + [
        f"{high} > {i}",
        f"{i} + 1 <= {high}",
        f"{i} + 1 < {high}",
    ]
    if case.chance(0.1):
        tests = [
            f"{i} < {high} && {i} < {case.invariant(case.between(0, high.high + 2))}"
        ]
    step = case.pick([f"{i}++", f"++{i}", f"{i} = {i} + 1"])
    if case.chance(0.25):
        step = f"{i} += {case.invariant(case.between(1, 3))}"
    elif low.high <= high.low:
        tests.append(f"{i} != {high}")
    test, index = case.pick(tests), Index(i, low.low, max(low.high, high.high - 1))
    start = f"{first} = {low};"
    return case.pick(
        [Loop("", f"for ({start} {test}; {step}) {{", "}", index)] * 9
        + [
            Loop(start, f"while ({test}) {{", f"{step}; }}", index, False),
            Loop("", f"for ({start}; {step}) {{ if (!({test})) break;", "}", index),
            Loop(start, "do {", f"}} while ({step}, {i} < {high});", index),
        ]
    )


def downward(case: Case, low: Index, high: Index) -> Loop:
    ctype, i, first = counter(case, high.high)
    index = Index(i, low.low, max(low.high, high.high))
    heads = [
        f"{first} = {high}; {i}-- > {low};",
        f"{first} = {high}; {i} > {low}; {i}--",
    ]
    if ctype in SIGNED:
        step = case.invariant(case.between(1, 3))
        heads += [f"{first} = (int) {high} - 1; {i} >= (int) {low}; {i} -= {step}"] * 2
    return Loop("", f"for ({case.pick(heads)}) {{", "}", index)


def shifted(case: Case, low: Index, high: Index) -> Loop:
    """A counter that is negative, huge, or wraps round on the way."""
    i = case.name("i")
    ctype, origin = case.pick(
        [
            ("int", "-9"),
            ("long", "-4"),
            ("long", "5000000000"),
            ("unsigned", "4294967290u"),
            ("size_t", "-7ul"),
        ]
    )
    if ctype in UNSIGNED and low.high > high.low:
        return upward(case, low, high)
    shift = (
        case.variable("o", ctype, f"number ({origin})", False)
        if case.chance(0.5)
        else origin
    )
    test = "!=" if ctype in UNSIGNED else "<"
    head = f"for ({ctype} {i} = {shift} + ({ctype}) {low}; {i} {test} {shift} + ({ctype}) {high}; {i}++) {{"
    return Loop(
        "", head, "}", Index(f"({i} - {shift})", low.low, max(low.high, high.high - 1))
    )


def two_counters(case: Case, low: Index, high: Index) -> Loop:
    _, i, first = counter(case, high.high)
    step, trips = case.between(1, 3), max(0, high.high - low.low)
    k = case.variable("k", case.pick(["int", "long", "unsigned", "short"]), "0")
    head = f"for ({first} = {low}; {i} < {high}; {i}++, {k} += {step}) {{"
    return Loop(f"{k} = 1;", head, "}", Index(k, 1, 1 + step * trips))


def by_pointer(case: Case, low: Index, high: Index) -> Loop:
    ruler, p, i = case.name("ruler", True), case.name("p"), case.name("i")
    top = max(low.high, high.high)
    case.file_scope.append(f"static int {ruler}[{top + 1}];")
    test = case.pick(["<", "!="]) if low.high <= high.low else "<"
    head = f"for (int *{p} = {ruler} + {low}; {p} {test} {ruler} + {high}; {p}++) {{ long {i} = {p} - {ruler};"
    return Loop("", f"{head} *{p} += {i};", "}", Index(i, low.low, top))


def tiled(case: Case, low: Index, high: Index) -> Loop:
    tile, i, size = case.name("b"), case.name("i"), case.invariant(case.between(1, 5))
    head = (
        f"for (int {tile} = {low}; {tile} < {high}; {tile} += {size})\n"
        f"for (int {i} = {tile}; {i} < MIN ({tile} + {size}, {high}); {i}++) {{"
    )
    return Loop("", head, "}", Index(i, low.low, max(low.high, high.high - 1)))


def loop(case: Case, size: Index, outer: list[Index]) -> Loop:
    """A loop up to about SIZE, or a triangular one."""
    low = (
        case.invariant(case.between(0, 3))
        if case.chance(0.2)
        else literal(case.between(0, 1))
    )
    high = size
    if outer and case.chance(0.25):
        edge = case.pick(outer).plus(literal(case.between(0, 1)))
        low, high = case.pick([(low, edge), (edge, high)])
    if low.high >= 120:
        low = literal(0)
    shape = case.pick(
        [upward] * 12
        + [downward] * 4
        + [shifted, shifted, two_counters, by_pointer, tiled]
    )
    return shape(case, low, high)
