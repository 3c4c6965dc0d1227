"""Time loops of stencils: swapped pointers, boundaries, and code in between that
looks at the grids or changes them."""

from arrays import Array
from case import REAL, Case, Index, Statement, literal
from expressions import blend, table
from nests import enclose, in_order

LAYOUTS = {
    1: ["static", "flat", "flat", "flat", "holder", "local"],
    2: ["static", "static", "flat", "flat", "vla", "vla", "vla", "holder", "rows"],
    3: ["static", "flat", "vla"],
}


class Simulation:
    def __init__(self, case: Case, measuring: float) -> None:
        self.case = case
        self.measuring = measuring  # The share of the sweeps that yield a scalar.
        rank = self.rank = case.pick([1, 1, 2, 2, 2, 2, 3])
        largest = case.pick({1: [60, 3000], 2: [24, 50, 90], 3: [12, 22]}[rank])
        self.sizes = [case.size(case.between(7, largest)) for _ in range(rank)]
        self.radius = case.pick([1, 1, 1, 2, 3])
        self.is_periodic = case.chance(0.15)
        self.is_wild = case.chance(0.4)  # Whether nests differ in shape.
        ctype = self.ctype = case.pick(REAL + ["unsigned"])
        first = Array(case, ctype, rank, layouts=LAYOUTS[rank]).displace()
        first.at([n.shifted(-1) for n in self.sizes])
        self.grids = [first] + [
            Array(case, ctype, rank, first) for _ in range(case.between(1, 3))
        ]
        self.clauses: list[str] = []
        self.gain = case.variable("s", ctype, "1")  # Nests read it, others write.

    def is_odd(self, probability: float) -> bool:
        return self.is_wild and self.case.chance(probability)

    def loop(self, axis: int) -> tuple[str, Index]:
        i, n = "ijk"[axis], self.sizes[axis]
        low, margin = (
            (0 if self.is_periodic else self.radius) + self.is_odd(0.2) for _ in "ab"
        )
        head = f"for (int {i} = {low}; {i} < {n} - {margin}; {i}++)"
        if self.is_odd(0.1):
            head = f"for (long {i} = {n} - {margin + 1}; {i} >= {low}; {i}--)"
        elif self.is_odd(0.1):
            colour = "(i + t) % 2" if axis and self.case.chance(0.5) else "t % 2"
            head = f"for (int {i} = {low} + {colour}; {i} < {n} - {margin}; {i} += 2)"
        return head, Index(i, low, n.high - margin - 1)

    def neighbour(self, grid: Array, point: list[Index]) -> str:
        case, moved = self.case, []
        axis = case.between(0, self.rank - 1)
        for k, (i, n) in enumerate(zip(point, self.sizes)):
            by = case.between(-self.radius, self.radius) * (
                k == axis or case.chance(0.3)
            )
            wrapped = Index(f"({i} + {n} + {by}) % {n}", 0, n.high - 1)
            if self.is_periodic and by:
                moved.append(Index(f"({wrapped})", 0, wrapped.high))
            elif self.is_odd(0.02):
                moved.append(Index(f"({n} - 1 - {i})", 0, n.high - 1))
            else:
                moved.append(i.shifted(by))
        return grid.at(moved)

    def oddity(self, sources: list[Array], point: list[Index]) -> str:
        """A term that a launch must load, look up or keep errno for."""
        case, grid = self.case, self.case.pick(sources)
        kind = case.between(0, 4)
        if kind == 0:
            return grid.somewhere()
        if kind == 1:
            return grid.at([table(case, point[0]), *point[1:]])
        if kind == 2 and self.ctype in REAL:
            return f"(sqrt ({grid.at(point)}) > 1)"
        return self.gain

    def measure(self, place: str) -> tuple[str, str, str]:
        """What goes before, in and after a nest that yields a scalar."""
        case = self.case
        s = case.variable("s", "double", "0")
        level = (
            f"(int) fmod ({place} * 64, 999)"
            if self.ctype in REAL
            else f"{place} % 999"
        )
        inside = case.pick(
            [
                f"if ({place} > {s}) {s} = {place};",
                f"{s} = {s} > {place} ? {s} : {place};",
                f"{s} += {level};",
                f"{s} += {place} > 3;",
            ]
        )
        self.clauses += [f"reduction(+: {s})"] * ("+=" in inside)
        after = [f"see_real ({s});", f"if (t > 3 && fmod ({s}, 5) < 1) break;", ""]
        if self.measuring > 0.5:
            total = case.variable("s", "double", "0")
            stop = f"if ({total} > {case.between(5, 400)}) break;"
            return f"{s} = 0;", inside, f"{total} += 1 + 1 / (2 + fabs ({s})); {stop}"
        return case.pick([f"{s} = 0;", ""]), inside, case.pick(after)

    def sweep(self, target: Array, sources: list[Array]) -> list[str]:
        case = self.case
        heads, indices = zip(*(self.loop(axis) for axis in range(self.rank)))
        point, place = list(indices), target.at(indices)
        terms = [
            self.neighbour(case.pick(sources), point) for _ in range(case.between(1, 5))
        ]
        terms += [place] * case.chance(0.4) + ["(t + i)"] * case.chance(0.2)
        terms += [self.oddity(sources, point)] if case.chance(0.25) else []
        body = f"{place} = {blend(case, self.ctype, terms)};"
        if self.is_odd(0.15):
            body = f"if ({case.pick(['(i + t) % 3', f'{terms[0]} > 3'])}) {body}"
        loops = " ".join(
            reversed(heads)
            if self.is_odd(0.1) and "(i + t)" not in "".join(heads)
            else heads
        )
        if self.rank > 1 and case.chance(0.15):
            return [self.with_pivot(case.pick([target, *sources]), heads, point, body)]
        if case.chance(self.measuring):
            before, inside, after = self.measure(place)
            return [Statement(f"{before} {loops} {{ {body} {inside} }} {after}")]
        return [Statement(self.perhaps_called(f"{loops} {body}"))]

    def with_pivot(
        self, grid: Array, heads: tuple[str, ...], point: list[Index], body: str
    ) -> Statement:
        """A nest that reads one element of each row before it runs along it."""
        column = literal(self.case.between(0, 4))
        pivot = f"{self.ctype} pivot = {grid.at([*point[:-1], column])};"
        body = body.replace(" = ", " = pivot / 4 + ", 1)
        return Statement(f"{' '.join(heads[:-1])} {{ {pivot} {heads[-1]} {body} }}")

    def perhaps_called(self, nest: str) -> str:
        case, first = self.case, self.grids[0]
        needs_locals = self.gain in nest or "ix" in nest
        if not first.is_pointer() or needs_locals or case.chance(0.7):
            return nest
        whole = ["t", *(n.text for n in self.sizes if not n.text.isdigit())]
        whole += [first.width] * (self.rank > 1)
        formal = [f"int {n}" for n in whole] + [g.parameter() for g in self.grids]
        name, mark = case.name("sweep", True), '_Pragma ("ncx parallel") '
        start = case.pick(["static void {} ({}) {{ ", "OPAQUE void {} ({}) {{ " + mark])
        case.functions.append(start.format(name, ", ".join(formal)) + nest + " }")
        return f"{name} ({', '.join(whole + [g.name for g in self.grids])});"

    def boundary(self, grid: Array) -> Statement:
        case, axis = self.case, self.case.between(0, self.rank - 1)
        last = self.sizes[axis].shifted(-1)
        point = [Index(i, 0, n.high - 1) for i, n in zip("ijk", self.sizes)]
        loops = " ".join(
            f"for (int {i} = 0; {i} < {n}; {i}++)"
            for i, n in zip(point, self.sizes)
            if i is not point[axis]
        )

        def face(at: Index) -> str:
            return grid.at([*point[:axis], at, *point[axis + 1 :]])

        low, high = case.pick(
            [(literal(1), last.shifted(-1)), (last.shifted(-1), literal(1))]
        )
        copies = (
            f"{face(literal(0))} = {face(low)};",
            f"{face(last)} = {face(high)} + t;",
        )
        return Statement(f"{loops} {{ {' '.join(copies[: case.between(1, 2)])} }}")

    def interruption(self) -> Statement:
        case, grid = self.case, self.case.pick(self.grids)
        when = case.pick(
            [
                "",
                f"if (t % {case.between(2, 9)} == 1) ",
                f"if (t == {case.between(0, 9)}) ",
            ]
        )
        kind, s = case.between(0, 9), self.gain
        if kind in (0, 3):
            return Statement(f"{when}{s} = {s} / 2 + {grid.somewhere()} / 4;")
        if kind == 4:
            return Statement(f"{when}{s} += errno == EDOM, errno = 0;")
        if kind == 5:
            to, source = (
                g.at([literal(case.between(0, 1)) for _ in self.sizes])
                for g in (grid, case.pick(self.grids))
            )
            return Statement(f"{when}memmove (&{to}, &{source}, 5 * sizeof {to});")
        if kind == 1:
            return Statement(
                f"if (t > 2 && {grid.somewhere()} > 3) {case.pick(['break', 'goto done'])};"
            )
        if kind == 2:
            return Statement(f"{when}{grid.somewhere()} += t;")
        return Statement(when + in_order(case, grid))

    def step(self) -> list[str]:
        case, grids = self.case, self.grids
        swaps = grids[0].layout not in ("static", "local") and case.chance(0.7)
        body: list[str] = []
        for k in range(case.pick([1, 1, 2] if swaps else [2, 2, 3])):
            target = grids[(k + 1) % len(grids)]
            others = [grids[k % len(grids)]] * 3 + [g for g in grids if g is not target]
            body += self.sweep(target, others + [target] * 3 * case.chance(0.08))
            body += [self.boundary(target)] * case.chance(0.25)
        if not swaps:
            body += self.sweep(grids[0], grids[1:])
        for _ in range(case.pick([0, 0, 0, 1, 1, 2])):
            body.insert(case.between(0, len(body)), self.interruption())
        if swaps:
            names = [g.name for g in grids[: case.between(2, 3)]]
            moves = " ".join(f"{a} = {b};" for a, b in zip(names, names[1:] + ["old"]))
            body.append(Statement(f"{{ void *old = {names[0]}; {moves} }}"))
        return body


def generate(case: Case) -> None:
    simulation = Simulation(case, 0.12)
    steps = case.size(case.between(1, case.pick([6, 24, 24, 70])))
    finish(case, simulation, [f"for (int t = 0; t < {steps}; t++) {{"])


def converging(case: Case) -> None:
    """Steps that repeat for a while, and whose results decide when to stop."""
    simulation = Simulation(case, 0.7)
    head = f"for (int step = 0; step < {case.size(case.between(9, 90))}; step++) {{"
    clock = f"int t = step / {case.pick([13, 29, 100, 100])};"
    finish(case, simulation, [head, clock])


def finish(case: Case, simulation: Simulation, opening: list[str]) -> None:
    body = [*opening, *simulation.step(), "}"]
    region = enclose(case, body, simulation.clauses, ["graph"])
    case.body = [*region, "done:;", in_order(case, simulation.grids[0])]
    for grid in simulation.grids:
        grid.declare()
        if grid.layout not in ("static", "local"):
            case.late_setup.append(f"void *{grid.name}_own = {grid.name};")
            case.body.append(f"{grid.name} = {grid.name}_own;")
