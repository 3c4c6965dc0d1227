"""Imperfect affine nests, as in dense linear algebra and dynamic programming:
what a polyhedral scheduler may interchange, skew, fuse and tile."""

from arrays import Array
from case import REAL, Case, Index, Statement, literal
from expressions import blend
from nests import enclose


class Kernel:
    """Every counter lies in 1..N."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.depth = case.pick([2, 2, 3, 3, 3, 4])
        self.top = case.between(4, {2: 140, 3: case.pick([20, 70]), 4: 14}[self.depth])
        self.sizes = [
            case.size(self.top),
            case.size(case.between(self.top // 2, self.top)),
        ]
        self.ctype = case.pick(["double", "double", "float", "unsigned", "unsigned"])
        layouts = [case.pick(["static", "vla", "vla", "flat"])]
        first = Array(case, self.ctype, 2, layouts=layouts)
        self.arrays = [first] + [
            Array(case, self.ctype, 2, first) for _ in range(case.between(0, 2))
        ]
        layouts = ["static" if layouts == ["static"] else "flat"]
        ranks = [1] * case.between(0, 2) + [3] * (self.top < 24 and case.chance(0.4))
        self.arrays += [
            Array(case, self.ctype, rank, layouts=layouts) for rank in ranks
        ]
        self.risk = case.pick([0.05, 0.2, 0.5])  # Of reading the target elsewhere.
        self.budget = case.between(1, 5)  # Statements, roughly.

    def subscript(self, i: Index) -> Index:
        case, kind = self.case, self.case.between(0, 39)
        if kind == 0:
            return Index(f"({self.sizes[0]} + 1 - {i})", 1, self.top)
        if kind == 1:
            return literal(case.between(0, 2))
        if kind == 2 and self.top < 40:
            return case.pick([i.times(literal(2)), i.plus(Index("i", 1, self.top))])
        return i.shifted(case.pick([-1, 1])) if kind < 9 else i

    def choose(self, array: Array, counters: list[Index]) -> list[Index]:
        pool = counters + [literal(1)] * (array.rank - len(counters))
        chosen = sorted(self.case.random.sample(range(len(pool)), array.rank))
        return [pool[k] for k in chosen[:: self.case.pick([1, 1, 1, -1])]]

    def read(self, target: Array, home: list[Index], counters: list[Index]) -> str:
        case, others = self.case, [a for a in self.arrays if a is not target]
        if others and not case.chance(self.risk):
            array = case.pick(others)
        elif case.chance(0.6):
            return target.at([i.shifted(case.pick([-1, -1, 0, 0, 1])) for i in home])
        else:
            array = target
        return array.at([self.subscript(i) for i in self.choose(array, counters)])

    def value(self, terms: list[str]) -> str:
        if self.ctype not in REAL and len(terms) > 1 and self.case.chance(0.4):
            return f"{terms[0]} * ({' + '.join(terms[1:])} | 1)"
        return blend(self.case, self.ctype, terms)

    def statement(self, counters: list[Index]) -> Statement:
        case = self.case
        self.budget -= 1
        target = case.pick(self.arrays[:1] * 2 + self.arrays)
        home = self.choose(target, counters)
        place = target.at(home)
        if len(counters) < self.depth and case.chance(0.25):
            return self.dot_product(target, home, counters)
        if len(counters) < self.depth and case.chance(0.3):
            return self.elimination(target, counters)
        if len(counters) >= 3 and target.rank > 1 and case.chance(0.5):
            return self.product(target, home, counters)
        terms = [self.read(target, home, counters) for _ in range(case.between(1, 3))]
        terms += [case.pick(counters).text] * case.chance(0.15)
        if self.ctype in REAL and case.chance(0.08):
            terms[0] = f"(sqrt ({terms[0]}) > 1)"
        text = case.pick(
            [f"{place} = {self.value(terms + [place])};"] * 4
            + [f"{place} = {self.value(terms)};"] * 2
            + [f"{place} += ({self.value(terms)}) / 64;"] * 2
            + [f"{place} = MIN ({place}, {self.value(terms)} + 1);"]
        )
        if case.chance(0.12):
            i, j = case.pick(counters), case.pick(counters + [literal(3)])
            test = case.pick(
                [
                    f"{i} < {j}",
                    f"{i} != {j}",
                    f"{i} + {j} <= {self.sizes[1]}",
                    f"{i} % 2",
                    f"{terms[0]} > 2",
                ]
            )
            text = f"if ({test}) {text}"
        return Statement(text)

    def product(
        self, target: Array, home: list[Index], counters: list[Index]
    ) -> Statement:
        """A step of a matrix product, as register tiles take it."""
        case = self.case
        k = case.pick([i for i in counters if i not in home] or counters)
        matrices = [a for a in self.arrays if a.rank == 2]
        others = [a for a in matrices if a is not target or case.chance(self.risk)]
        factors = [
            case.pick(others or matrices).at([i, k][:: case.pick([1, 1, -1])])
            for i in home[-2:]
        ]
        scale = {"double": "0.003", "float": "0.003f"}.get(self.ctype, "3u")
        return Statement(
            f"{target.at(home)} {case.pick('+-')}= {scale} * {' * '.join(factors)};"
        )

    def dot_product(
        self, target: Array, home: list[Index], counters: list[Index]
    ) -> Statement:
        head, k = self.loop(counters)
        terms = [self.read(target, home, counters + [k]) for _ in range(2)]
        s, place = self.case.pick(["sum", "own"]), target.at(home)
        start = f"{self.ctype} own" if s == "own" else s
        return Statement(
            f"{{ {start} = {place}; {head} {s} += ({self.value(terms)}) / 64; {place} = {s} / 3; }}"
        )

    def elimination(self, target: Array, counters: list[Index]) -> Statement:
        """A loop that uses a scalar, or a scratch row, made in front of it."""
        case, (head, k) = self.case, self.loop(counters)
        home, inner = self.choose(target, counters), counters + [k]
        place = target.at(self.choose(target, inner))
        source = case.pick([target, *self.arrays])
        pivot = source.at([self.subscript(i) for i in self.choose(source, counters)])
        start, own = f"{self.ctype} own = {pivot};", "own"
        if case.chance(0.3):
            own = f"row[{k}]"
            fill = f"{head} {own} = {self.read(target, home, inner)};"
            start = f"{self.ctype} row[{self.top + 1}]; {fill}"
        terms = [own, place, self.read(target, home, inner)][: case.between(2, 3)]
        return Statement(f"{{ {start} {head} {place} = {self.value(terms)}; }}")

    def loop(self, counters: list[Index]) -> tuple[str, Index]:
        case, i = self.case, "ijkl"[len(counters)]
        low, high = "1", case.pick(self.sizes).text
        if counters and case.chance(0.3):
            edge = case.pick(counters)
            low, high = case.pick(
                [
                    (f"{edge} + 1", high),
                    (edge.text, high),
                    (low, f"{edge} - 1"),
                    (low, edge.text),
                ]
            )
        first, step = case.pick([f"int {i}", i]), case.pick([1] * 15 + [2, 3])
        head = f"for ({first} = {low}; {i} <= {high}; {i} += {step})"
        if case.chance(0.15):
            head = f"for ({first} = {high}; {i} >= {low}; {i} -= {step})"
        return head, Index(i, 1, self.top)

    def nest(self, counters: list[Index]) -> list[str]:
        case, (head, i) = self.case, self.loop(counters)
        inner = counters + [i]
        is_deepest = len(inner) == self.depth or (len(inner) > 1 and case.chance(0.2))
        parts: list[list[str]] = [
            [self.statement(inner)] if is_deepest else self.nest(inner)
        ]
        while self.budget > 0 and case.chance(0.4):
            is_loop = len(inner) < self.depth and case.chance(0.6)
            part: list[str] = self.nest(inner) if is_loop else [self.statement(inner)]
            parts.insert(case.between(0, len(parts)), part)
        return [head + " {", *(line for part in parts for line in part), "}"]

    def call(self, body: list[str]) -> list[str]:
        """BODY in a function of its own, as PolyBench has it."""
        whole = [n.text for n in self.sizes if not n.text.isdigit()]
        pointers = [a for a in self.arrays if a.is_pointer()]
        whole += sorted({a.width for a in pointers if a.rank > 1})
        formal = [f"int {n}" for n in whole] + [a.parameter() for a in pointers]
        name, storage = self.case.name("kernel", True), self.case.pick(
            ["static", "OPAQUE"]
        )
        self.case.functions += [
            f"{storage} void {name} ({', '.join(formal)}) {{",
            *body,
            "}",
        ]
        return [f"{name} ({', '.join(whole + [a.name for a in pointers])});"]


def generate(case: Case) -> None:
    kernel = Kernel(case)
    body = kernel.nest([])
    while kernel.budget > 0 and case.chance(0.5):
        body += kernel.nest([])
    if kernel.depth == 2 and case.chance(0.4):
        body = [f"for (int t = 0; t < {case.between(2, 40)}; t++) {{", *body, "}"]
    body = [
        f"int i = 0, j = 0, k = 0, l = 0; {kernel.ctype} sum = 0;",
        *enclose(case, body, [], []),
    ]
    body.append(Statement("see (errno == EDOM);"))
    if case.chance(0.25):
        body.append(Statement("see (i), see (j), see (k), see (l), see_real (sum);"))
    case.body = kernel.call(body) if case.chance(0.5) else body
    for array in kernel.arrays:
        array.declare()
