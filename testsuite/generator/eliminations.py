"""Steps like those of a factorisation: rank-1 updates, reflections and other changes of each
row, with searches, swaps, norms and single accesses between them.  The steps need
not factorise anything, and may well overflow."""

from arrays import Array
from case import Case, Index, Statement


class Matrix:
    def __init__(self, case: Case) -> None:
        self.case, self.ctype = case, case.pick(["double", "double", "float"])
        self.rows, self.columns = case.between(40, 110), case.between(40, 170)
        self.m, self.n = case.size(self.rows), case.size(self.columns)
        layouts = ["static", "local", "flat", "flat", "vla", "vla", "rows", "holder"]
        self.array = Array(case, self.ctype, 2, layouts=layouts)
        self.vector = Array(case, self.ctype, 1, layouts=["static", "flat"])
        self.is_transposed = case.chance(0.1)

    def index(self, text: str) -> Index:
        return Index(text, 0, max(self.rows, self.columns) - 1)

    def at(self, row: str, column: str) -> str:
        subscripts = [self.index(row), self.index(column)]
        return self.array.at(subscripts[:: -1 if self.is_transposed else 1])

    def entry(self, position: str) -> str:
        return self.vector.at([self.index(position)])


def update(a: Matrix) -> str:
    case, at, real = a.case, a.at, a.ctype
    rows = case.pick(["k + 1", "k + 1", "k + 1", "0"])
    skip = "i == k" if rows == "0" else case.pick(["0", "0", "(i + k) % 5 == 0"])
    first, end = case.pick(
        [("k + 1", str(a.n))] * 3
        + [("0", str(a.n)), ("k", str(a.n)), ("i", str(max(a.rows, a.columns)))]
        + [("k + 1", "i + 1")]
    )
    heads = [
        f"{{ {real} s = {at('i', 'q')}; {at('i', 'q')} = {at('i', 'k')}; {at('i', 'k')} = s; }}",
        f"{at('i', 'k')} *= 0.5f;",
        f"t += {at('i', 'q')} / 64;",
        f"{at('i', 'k')} = 0;",
        "if (t == 0) continue;",
        f"for (int j = {first}; j < {end}; j++) t += {at('i', 'j')} / 4096;",
    ]
    tails = [f"{at('i', 'k')} = t;", f"{a.entry('i')} -= t;", f"{at('i', 'q')} += 1;"]
    factor = case.pick(["t", "t", "t", f"({at('i', 'k')} / 64)"])
    source = case.pick([at("k", "j")] * 4 + [at("j", "k"), a.entry("j")])
    product = case.pick([f"{factor} * {source}", f"{source} * {factor}"])
    return " ".join(
        [
            f"for (int i = {rows}; i < {a.m}; i++) {{ if ({skip}) continue;",
            f"{real} t = {at('i', 'k')} / 64;",
            *(head for head in heads if case.chance(0.2)),
            f"for (int j = {first}; j < {end}; j++)",
            f"{at('i', 'j')} {case.pick(['-=', '-=', '+='])} {product};",
            *(tail for tail in tails if case.chance(0.15)),
            "}",
        ]
    )


def reflection(a: Matrix) -> str:
    """A step with an inner product, along the rows or down the columns.  Its common
    vector may first be copied out of the matrix."""
    case, is_across = a.case, a.case.chance(0.5)
    outer, inner = (a.n, a.m) if is_across else (a.m, a.n)

    def at(line: str, place: str) -> str:
        return a.at(place, line) if is_across else a.at(line, place)

    loop = f"for (int j = {case.pick(['k', 'k + 1', '0'])}; j < {inner}; j++)"
    counter = case.pick(["int", "int", "long", "unsigned", "short"])
    heads = ["t /= -4096;", "t /= 4096;", f"t /= 4096; {at('i', 'k')} -= t;"]
    common = a.entry("j") if case.chance(0.4) else at("k", "j")
    return " ".join(
        [
            f"{loop} {common} = {at('k', 'j')};" if common != at("k", "j") else "",
            f"for ({counter} i = k + 1; i < {outer}; i += {case.pick([1, 1, 1, 2])}) {{",
            f"{a.ctype} t = {case.pick(['0', at('i', 'k')])};",
            f"{loop} t += {common} * {at('i', 'j')};",
            case.pick(heads),
            f"{loop} {at('i', 'j')} -= t * {common} / 64; }}",
        ]
    )


def swap(a: Matrix, loop: str, one: str, other: str) -> str:
    return f"{loop} {{ {a.ctype} s = {one}; {one} = {other}; {other} = s; }}"


def generate(case: Case) -> None:
    eliminate(Matrix(case))


def eliminate(a: Matrix) -> None:
    case, at, real = a.case, a.at, a.ctype
    total = case.variable("total", real, "0")
    down, along = (
        f"for (int i = k; i < {a.m}; i++)",
        f"for (int j = {case.pick(['0', 'k'])}; j < {a.n}; j++)",
    )
    search = f"{{ {real} big = 0; %s if (fabs (%s) > big) big = fabs (%s), %s; }}"
    between = [
        search % (down, at("i", "k"), at("i", "k"), "p = i"),
        search % (along, at("k", "j"), at("k", "j"), "q = j"),
        "if (p != k) " + swap(a, along, at("k", "j"), at("p", "j")),
        "if (q != k) " + swap(a, down, at("i", "k"), at("i", "q")),
        f"{along} {at('k', 'j')} /= 3;",
        f"{down} {at('i', 'k')} /= 3;",
        f"{along} {total} += {at('k', 'j')};",
        f"{down} {total} += {at('i', 'k')};",
        f"{along} {a.entry('j')} = {at('k', 'j')};",
        f"{total} += {at('p', 'q')};",
        f"{at('p', 'k')} = k;",
        f"if (k == 20) {at('p', 'k')} = INFINITY;",
    ]
    chosen = [step for step in between if case.chance(0.25)]
    change = case.pick([update, update, reflection])
    chosen += [change(a) for _ in range(case.pick([1, 1, 1, 2]))]
    case.body += [
        "#pragma ncx parallel",
        f"for (int k = 0; k < {case.between(20, min(a.rows, a.columns))}; k++) {{",
        f"int p = k + scramble (k) % ({a.m} - k), q = k + scramble (~k) % ({a.n} - k);",
        f"if ({total} == 1e9f) break;",
        *map(Statement, chosen),
        "}",
    ]
    a.array.declare()
    a.vector.declare()
