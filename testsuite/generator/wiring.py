"""Equation systems whose wiring is read from tables: graph, and graph unordered."""

from arrays import Array
from case import REAL, Case, Index, Statement
from expressions import blend
from nests import in_order


class Network:
    def __init__(self, case: Case, layouts: list[str], arrays: int, most: int) -> None:
        self.case = case
        self.ctype = case.pick(REAL + ["unsigned"])
        self.cells = case.size(case.between(3, case.pick([40, most // 2, most])))
        self.edges = case.size(case.between(1, 3 * self.cells.high))
        self.arrays = [Array(case, self.ctype, 1, layouts=layouts)]
        self.arrays += [
            Array(
                case,
                self.ctype,
                1,
                self.arrays[0] if case.chance(0.7) and len(layouts) > 3 else None,
                layouts,
            )
            for _ in range(arrays - 1)
        ]
        for array in self.arrays:
            array.at([self.cells.shifted(-1)])
        self.tables: list[tuple[str, int]] = []  # Names and lengths.
        self.i, self.e = Index("i", 0, self.cells.high - 1), Index(
            "e", 0, self.edges.high - 1
        )
        self.each_cell = f"for (int i = 0; i < {self.cells}; i++)"
        self.each_edge = f"for (int e = 0; e < {self.edges}; e++)"

    def table(self, by: Index, entry: str = "") -> Index:
        """A cell for each value of BY.  ENTRY says which, from the position r."""
        case, n, count = self.case, self.cells.high, by.high + 1
        is_static = case.chance(0.3)
        name, ctype = case.name("wire", is_static), case.pick(
            ["int", "int", "long", "unsigned short"]
        )
        if is_static:
            case.file_scope.append(f"static {ctype} {name}[{count}];")
        else:
            case.setup.append(f"{ctype} *{name} = {case.allocate(name, count)};")
        chance = f"scramble (r + {case.between(0, 9999)})"
        if not entry:
            self.tables.append((name, count))
            entry = case.pick(
                [chance, chance, f"r + {chance} % 9", "r / 3", "r * 7 + 1"]
            )
        case.setup.append(
            f"for (int r = 0; r < {count}; r++) {name}[r] = ({entry.replace('?', chance)}) % {n};"
        )
        return Index(f"{name}[{by}]", 0, n - 1)

    def value(self, sources: list[Array], places: list[Index]) -> str:
        case = self.case
        terms = [
            case.pick(sources).at([case.pick(places)])
            for _ in range(case.between(1, 3))
        ]
        if self.ctype in REAL and case.chance(0.2):
            terms[0] = f"{case.pick(['sin', 'tanh', 'cos'])} ({terms[0]})"
        return blend(case, self.ctype, terms + ["t"] * case.chance(0.2))

    def declare(self) -> None:
        for array in self.arrays:
            array.declare()


def scatter(net: Network, target: Array, others: list[Array]) -> str:
    case, ends = net.case, [net.table(net.e), net.table(net.e)]
    flow = f"{net.ctype} f = ({net.value(others, ends)}) / 8;"
    guard = case.pick(["", "", "", "if (f > 0.3) ", "if (e % 3) "])
    back = f"{case.pick([target, target, *others]).at([ends[1]])} -= f;" * case.chance(
        0.6
    )
    operator = case.pick(["+=", "+=", "+=", "="])
    return f"{net.each_edge} {{ {flow} {guard}{target.at([ends[0]])} {operator} f; {back} }}"


def gather(net: Network, target: Array, others: list[Array]) -> str:
    places = [net.i, net.table(net.i), net.table(net.i)]
    return f"{net.each_cell} {target.at([net.i])} = {net.value(others, places)};"


def sparse_rows(net: Network, target: Array, others: list[Array]) -> str:
    """A product with a sparse matrix, or a triangular solve."""
    case, k = net.case, Index("k", 0, 3 * net.cells.high + 1)
    start, is_solve = case.name("start"), case.chance(0.6)
    case.setup.append(f"int *{start} = {case.allocate(start, net.cells.high + 1)};")
    case.setup.append(
        f"for (int r = 0; r <= {net.cells}; r++) {start}[r] = 3 * r + scramble (r) % 3;"
    )
    column = net.table(k, "? % (r / 6 + 1)" if is_solve else "")
    term = net.value([target] if is_solve else others, [column])
    row = f"for (int k = {start}[i]; k < {start}[i + 1]; k++) s += ({term}) / 8;"
    return f"{net.each_cell} {{ {net.ctype} s = {net.value(others, [net.i])}; {row} {target.at([net.i])} = s; }}"


def formulas(net: Network, target: Array, others: list[Array]) -> str:
    shape, out, *places = (net.table(net.e) for _ in range(4))
    arms = " ".join(
        f"case {k}: {target.at([out])} = {net.value([target, *others], places)}; break;"
        for k in range(net.case.between(1, 4))
    )
    return f"{net.each_edge} switch ({shape} % 4) {{ {arms} }}"


def cell_function(net: Network, target: Array, others: list[Array]) -> str:
    case, f, ctype = net.case, net.case.name("cell", True), net.ctype
    case.functions.append(
        f"static void {f} ({ctype} *v, {ctype} x) {{ *v = *v > 4 ? x / 2 : *v / 2 + x; }}"
    )
    place = net.table(net.i) if case.chance(0.4) else net.i
    return f"{net.each_cell} {f} (&{target.at([place])}, {net.value(others, [net.i, place])});"


def rewiring(net: Network) -> str:
    case = net.case
    name, count = case.pick(net.tables)
    entry, cell = f"{name}[t * 7 % {count}]", f"scramble (t) % {net.cells}"
    return case.pick(
        [
            f"{entry} = {cell};",
            f"*(__typeof__ (&{entry})) hide (&{entry}) = {cell};",
            f"for (int r = 0; r < {count}; r++) {name}[r] = ({name}[r] + r) % {net.cells};",
        ]
    )


def generate(case: Case) -> None:
    layouts = ["static", "flat", "flat", "flat", "struct", "holder"]
    net = Network(case, layouts, case.between(2, 4), 1500)
    body: list[str] = []
    for _ in range(case.between(1, 3)):
        target = case.pick(net.arrays)
        others = [a for a in net.arrays if a is not target or case.chance(0.15)]
        make = case.pick(
            [scatter, scatter, gather, sparse_rows, formulas, cell_function]
        )
        body.append(Statement(make(net, target, others)))
    for _ in range(case.pick([0, 0, 1, 1, 2])):
        array = case.pick(net.arrays)
        what = [in_order(case, array)] * 3 + [f"if ({array.somewhere()} > 4) break;"]
        what += [rewiring(net)] * 2 if net.tables else []
        when = case.pick(["", f"if (t % {case.between(2, 7)} == 1) ", "if (t == 5) "])
        body.insert(case.between(0, len(body)), Statement(when + case.pick(what)))
    a, b = net.arrays[:2]
    if b.twin and a.is_pointer() and case.chance(0.4):
        body.append(
            Statement(
                f"{{ void *old = {a.name}; {a.name} = {b.name}; {b.name} = old; }}"
            )
        )
        case.late_setup.append(f"void *first = {a.name}, *second = {b.name};")
    steps = case.size(case.between(1, 14))
    region = ["#pragma ncx graph", f"for (int t = 0; t < {steps}; t++) {{", *body, "}"]
    case.body = [
        f"for (int again = 0; again < {case.pick([1, 1, 2])}; again++) {{",
        *region,
        in_order(case, a),
        "}",
    ]
    case.body += [f"{a.name} = first, {b.name} = second;"] * bool(case.late_setup)
    net.declare()


def equations(
    net: Network, target: Array, known: list[Array]
) -> list[tuple[str, str, str]]:
    """What defines TARGET from KNOWN arrays, in the order of evaluation.  Each
    has a loop for that order, a loop for the region, and a statement."""
    case, i, cells = net.case, net.i, net.each_cell
    kind, place = case.between(0, 9), target.at([i])
    value = net.value(known, [i, net.table(i) if case.chance(0.5) else i])
    if kind == 0:
        backwards = f"for (int i = {net.cells} - 1; i >= 0; i--)"
        earlier = target.at([net.table(i, "? % (r + !r)")])
        return [(cells, backwards, f"if (i > 0) {place} = {earlier} / 2 + {value};")]
    if kind == 1:
        test = case.pick(["(i + t) % 3", f"{case.pick(known).at([i])} > 2"])
        return [
            (
                cells,
                cells,
                f"if ({test}) {place} = {value};"
                + f" else {place} = t;" * case.chance(0.5),
            )
        ]
    if kind == 2:
        return [
            (
                cells,
                cells,
                f"{{ {net.ctype} own = {value}; {place} = own > 3 ? own / 2 : own; }}",
            )
        ]
    found = [(cells, cells, f"{place} = {value};")] * (kind > 3)
    if kind < 7:
        ends = [net.table(net.e), net.table(net.e)]
        term = (
            f"{target.at([ends[0]])} {case.pick('+-')}= ({net.value(known, ends)}) / 8;"
        )
        found.append((net.each_edge, net.each_edge, term))
    return found


def unordered(case: Case) -> None:
    """gcc's build has the equations sorted, and a copy of the last state."""
    net = Network(case, ["static", "flat", "flat"], case.between(2, 5), 6000)
    state, n = net.arrays[0], net.cells
    system = []
    for k in range(1, len(net.arrays)):
        system += equations(net, net.arrays[k], net.arrays[:k])
    change = (
        f"{state.name}[i] / 2 + {net.value(net.arrays[1:], [net.i, net.table(net.i)])}"
    )
    in_sequence = [
        f"{loop} {text}".replace(f"{state.name}[", "last[") for loop, _, text in system
    ]
    in_sequence.append(
        f"{net.each_cell} {state.name}[i] = {change.replace(state.name + '[', 'last[')};"
    )
    system.append((net.each_cell, net.each_cell, f"{state.name}[i] = {change};"))
    case.random.shuffle(system)
    step, open_loop = [], ""
    for _, loop, text in system:
        if loop != open_loop or case.chance(0.3):
            step += ["}"] * bool(open_loop) + [loop + " {"]
        step.append(text)
        open_loop = loop
    time = f"for (int t = 0; t < {case.size(case.between(1, 8))}; t++) {{"
    case.body = [
        "#ifdef __NCX__",
        f"#pragma ncx graph unordered state({state.name}[:{n}])",
        *[time, *step, "}", "}", "#else", time],
        f"{net.ctype} last[{n}]; memcpy (last, {state.name}, sizeof last);",
        *[*in_sequence, "}", "#endif"],
    ]
    net.declare()
