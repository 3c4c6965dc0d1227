"""Time loops over sparse matrices, neighbour lists, cell lists and probes.  The
tables may be fields, and other code changes them now and then."""

from case import Case, Statement

WIDTH = 6
PARALLEL = '_Pragma ("ncx parallel")'


class Problem:
    """Arrays of N rows, which a function gets as pointers."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.n = case.pick([97, 300, 1000, 2500])
        self.parameters: list[str] = []
        self.arguments: list[str] = []

    def array(self, stem: str, ctype: str, width: int, value: str) -> None:
        """STEM has WIDTH elements for each row and one row more.  Element K of
        row I is VALUE."""
        case, rows = self.case, self.n + 1
        name, count = case.name(stem, True), rows * width
        storage = case.pick(["static", "heap", "heap", "stack"])
        if storage == "static":
            case.file_scope.append(f"static {ctype} {name}[{count}];")
        elif storage == "heap":
            case.setup.append(f"{ctype} *{name} = {case.allocate(name, count)};")
        else:
            case.setup.append(f"{ctype} {name}[{count}];")
        kind = case.pick(["block"] * 5 + ["cyclic(7)", "", ""])
        if kind:
            field = f"field({name}[:{rows}][:{width}]) distribute({kind})"
            case.setup.append(Statement(f"#pragma ncx {field}"))
        case.setup.append(
            f"{PARALLEL * case.chance(0.7)} for (int i = 0; i < {rows}; i++)"
            f" for (int k = 0; k < {width}; k++) {name}[i * {width} + k] = {value};"
        )
        case.finish.insert(0, Statement(f"DIGEST ({ctype}, {name}, {count});"))
        self.parameters.append(f"{ctype} *{stem}")
        self.arguments.append(name)


def make_arrays(problem: Problem) -> None:
    case, n = problem.case, problem.n
    index = case.pick(["int", "int", "long", "short", "unsigned"])
    near = f"(i + k + {n - 2}) % {n}"
    far = f"scramble (i * {WIDTH} + k) % {n}"
    column = case.pick([near, far, f"i % 50 ? {near} : {far}"])
    count = f"i * 7 % 11 % {WIDTH + 1}"
    padding = case.pick(["0", "-1", "123456789"])
    problem.array("start", index, 1, f"i * {WIDTH} - i % 2 * (i % 5)")
    problem.array("col", index, WIDTH, column)
    problem.array("count", case.pick(["int", "unsigned char"]), 1, count)
    problem.array("list", "int", WIDTH, f"k < {count} ? (int) ({column}) : {padding}")
    problem.array("order", index, 1, f"i * {case.pick([7, 7, 7, 10])} % {n}")
    problem.array("value", "unsigned", WIDTH, "i + k")
    problem.array("slot", "unsigned", WIDTH, "i ^ k")
    problem.array("x", "unsigned long", 1, "scramble (i)")
    problem.array("y", "unsigned long", 1, "i")


def nests(case: Case) -> list[str]:
    rows = f"{PARALLEL} for (int i = 0; i < n; i++)"
    entries = "for (long k = start[i]; k < start[i + 1]; k++)"
    used, slot = "for (int k = 0; k < count[i]; k++)", f"[i * {WIDTH} + k]"
    probes = f"{PARALLEL * case.chance(0.5)} for (int p = 0; p < n / 40; p++)"
    return [
        f"{rows} {{ unsigned long s = 0; {entries} s += value[k] * x[col[k]]; y[i] = s; }}",
        f"{rows} {entries} y[i] += x[order[col[k]]] % 99;",
        f"{rows} {entries} value[k] += x[col[k]] % 5;",
        f"{rows} {entries} {{ slot[k] = slot[k] * 3 + i; value[k] ^= slot[k + {case.pick([0, 0, 1])}]; }}",
        f"{rows} {used} y[i] ^= x[list{slot}] + k;",
        f"{rows} for (int k = 0; k < {WIDTH}; k++)"
        f" if (list{slot} >= 0 && list{slot} < n) y[i] += x[list{slot}];",
        f"{rows} for (int d = -1; d <= 1; d++) {{ int o = (i + d + n) % n; {used}"
        f" for (int m = 0; m < count[o]; m++) slot{slot} += value[o * {WIDTH} + m] ^ d; }}",
        f"{rows} {used} value{slot} += slot{slot} % 7;",
        f"{rows} y[order[i]] += x[i];",
        f"{rows} y[i] += x[t % 2 ? order[i] : i];",
        f"{{ unsigned long s = 0; {rows} {entries} s += x[col[k]]; see (s); }}",
        f"{{ unsigned h[8] = {{ 0 }}; {rows} h[count[i]] += x[i]; see (h[3]); }}",
        f"{probes} y[p] += x[order[p]];",
        f"{probes} y[p] += x[(int) (n * (0.5 + 0.4 * sin (p)))];",
        f"{probes} x[(int) (p * 39.5)] += t;",
    ]


def changes(case: Case, n: int) -> list[str]:
    rows = f"{PARALLEL * case.chance(0.7)} for (int i = 0; i < n; i++)"
    return [
        f"col[{case.between(0, n * WIDTH - 9)}] = {case.between(0, n - 1)};",
        f"{rows} col[i * {WIDTH} + 1] = (i * 3 + t) % n;",
        f"{rows} count[i] -= count[i] > 2;",
        f"start[{case.pick([n // 2, n // 2 + 1, case.between(4, n - 1)])}] -= {case.pick([1, 13])};",
        f"order[{case.between(1, n - 1)}] = order[0];",
        "memmove (order, order + 1, n / 2 * sizeof *order);",
        "{ unsigned long *old = x; x = y; y = old; }",
    ]


def generate(case: Case) -> None:
    problem, step = Problem(case), case.name("step", True)
    make_arrays(problem)
    body = case.random.sample(nests(case), case.between(1, 4))
    body.append(f"{PARALLEL} for (int i = 0; i < n; i++) x[i] += y[i] % 1009;")
    for change in case.random.sample(changes(case, problem.n), case.between(0, 2)):
        body.append(f"if (t == {case.between(1, 3)}) {change}")
    case.random.shuffle(body)
    case.functions += [
        f"{case.pick(['OPAQUE', 'static'])} void {step}",
        f"(int n, {', '.join(problem.parameters)}) {{ for (int t = 0; t < 6; t++) {{",
        *map(Statement, body),
        "} }",
    ]
    case.body.append(f"{step} ({case.size(problem.n)}, {', '.join(problem.arguments)});")
