"""Loops under speculate and blocks under tasks: costly parts, whose inputs other
statements change often, seldom or never."""

from arrays import Array
from case import Case, Index, Statement
from nests import in_order

LAYOUTS = ["static", "local", "flat", "flat", "flat", "holder"]


class Work:
    def __init__(self, case: Case, largest: int) -> None:
        self.case = case
        self.n = case.size(case.between(20, largest))
        first = Array(case, "unsigned", 1, layouts=LAYOUTS)
        self.arrays = [first] + [
            Array(case, "unsigned", 1, first if case.chance(0.6) else None, LAYOUTS)
            for _ in range(case.between(1, 3))
        ]
        for array in self.arrays:
            array.at([self.n.shifted(-1)])
        self.scalars = [case.variable("s", "unsigned", str(k)) for k in range(3)]

    def element(self, key: str, array: Array | None = None) -> str:
        subscript = Index(f"({key}) % {self.n}", 0, self.n.high - 1)
        return (array or self.case.pick(self.arrays)).at([subscript])

    def pointer(self) -> str:
        return "&" + self.element("0")

    def function(self, storage: str, parameters: str, body: str) -> str:
        name = self.case.name("work", True)
        self.case.functions.append(
            f"{storage} unsigned {name} ({parameters}) {{ {body} }}"
        )
        return name

    def recursive(self, parameters: str, body: str) -> str:
        """A function that calls itself by the name SELF."""
        name = f"work{self.case.names + 1}_{self.case.seed}"
        return self.function("static", parameters, body.replace("SELF", name))

    def search(self, out: str, key: str) -> str:
        """A recursion that writes: a count, a board that it restores or not, or its own arrays."""
        deeper = "x = SELF (x + 1, d - 1, p, n) * 3 + SELF (x * 5, d - 1, p, n);"
        bodies = [
            f"{deeper} *p += x % 3;",
            f"unsigned old = p[d % n]; p[d % n] = x + p[(d + 1) % n]; {deeper} p[d % n] = old;",
            f"p[d % n] = x; {deeper} x += p[d % n] + p[(d + x % 2) % n];",
            "unsigned own[3] = { x, p[x % n], 7 }; own[x % 3]++; x = SELF (x, d - 1, own, 3) + SELF (own[1], d - 1, p, n);",
            f"{deeper} x += p[x % n];",
        ]
        f = self.recursive(
            "unsigned x, int d, unsigned *p, int n",
            f"if (d == 0) return x; {self.case.pick(bodies)} return x;",
        )
        if self.case.chance(0.3):
            return f"{{ unsigned own = 1; {out} = {f} ({key}, 5, &own, 1); {out} += own; }}"
        return f"{out} = {f} ({key}, 5, {self.pointer()}, {self.n});"

    def printed(self, out: str, key: str) -> str:
        """A hash of text from snprintf, which may be cut short."""
        conversion = self.case.pick(["%u", "%08x", "%-12d|", "%hhu%%", "%.3o"])
        call = f'snprintf (text, {self.case.pick([6, 24])}, "k%s{conversion}", "ey", (unsigned) {key})'
        return f"{{ char text[24]; {out} = {call}; for (int q = 0; text[q]; q++) {out} = scramble ({out} + text[q]); }}"

    def divided(self, key: str) -> str:
        """Two calls on ranges of one array, which touch or overlap by an element."""
        case = self.case
        low, high = case.pick(["0", "0", "1"]), case.pick(["n", "n", "n - 1"])
        merges = [
            f"for (int r = {low}; r < {high}; r++) p[r] = x = scramble (x + p[r]);",
            "for (unsigned *q = p, *e = p + n - 1; q < e; q++, e--) { x = *q; *q = *e + 1; *e = x; }",
            "if (n > 1) { unsigned v = p[n / 2]; int i = 0, j = n - 1; while (i <= j) { while (p[i] < v) i++; while (p[j] > v) j--; if (i <= j) { x = p[i]; p[i++] = p[j]; p[j--] = x; } } }",
            "for (int r = 0; r < n; r++) p[r] += p[r + 1];",
        ]
        f = self.recursive(
            "unsigned *p, int n, unsigned x",
            f"if (n > 40) {{ x = SELF (p, n / 2, x); x += SELF (p + n / 2, n - n / 2, x); }} {case.pick(merges)} return x;",
        )
        start, half = self.pointer(), f"({self.n} - 2) / 2"
        other = case.pick([start, start, self.pointer()])
        return f"{f} ({start}, {half} + {case.between(0, 1)}, {key}); {f} ({other} + {half}, {half}, {key});"

    def costly(self, out: str, key: str) -> str:
        """A statement that computes OUT from KEY, and perhaps from memory."""
        case, kind = self.case, self.case.between(0, 10)
        if kind > 6:
            return self.search(out, key) if kind < 10 else self.printed(out, key)
        trips = f"for (int q = 0; q < {case.between(60, 200)}; q++)"
        if kind == 0:
            return f"{out} = {key}; {trips} {out} = scramble ({out} + {self.element(out)});"
        if kind == 1:
            return f"{out} = {key} | 1; for (int q = 0; {out} > 1 && q < 300; q++) {out} = {out} & 1 ? 3 * {out} + 1 : {out} / 2 + (q == 99) * {case.pick(self.scalars)};"
        if kind == 2:
            name = self.recursive(
                "unsigned x, int d",
                "return d ? SELF (x + 1, d - 1) * 3 + SELF (x * 5, d - 1) : x;",
            )
            return f"{out} = {name} ({key}, 6);"
        body = [
            "x = scramble (x + q);",
            "x = scramble (x + p[(x + q) % n]);",
            "{ x = scramble (x + p[x % n]); if (x % 97 == 0) p[q % n] = x; }",
            "p[(x % 7 * 31 + q) % n] += q;",
        ][kind - 3]
        f = self.function(
            "static", "unsigned x, unsigned *p, int n", f"{trips} {body} return x;"
        )
        return f"{out} = {f} ({key}, {self.pointer()}, {self.n});"

    def declare(self) -> None:
        for array in self.arrays:
            array.declare()


def effect(work: Work, out: str) -> Statement:
    case, s = work.case, work.case.pick(work.scalars)
    when = case.pick(["", f"if ({out} % {case.pick([2, 11, 60])} == 0) "])
    what = [
        f"{s} = {s} * 31 + {out};",
        f"{s} += {out};",
        f"{work.element(f'{out} / 64')} ^= {out};",
        f"{work.element('i + 1')} = {out};",
        f"((unsigned char *) &{work.element(f'{out} / 64')})[{out} / 8 % 4]++;",
        f"see ({out});",
        f"FILL (unsigned, &{work.element(f'{out} / 64')}, 1, {out});",
    ]
    return Statement(when + case.pick(what))


def loop_heads(work: Work, trips: int) -> tuple[str, str]:
    """The start and end of a loop whose body has the unsigned i."""
    case, kind = work.case, work.case.between(0, 5)
    n = case.size(trips)
    if kind == 0:
        case.setup += [
            f"struct node {{ struct node *next; unsigned key; }} *nodes = {case.allocate('nodes', trips)};",
            f"for (int r = 0; r < {n}; r++) nodes[r] = (struct node) {{ r ? nodes + r - 1 : 0, r * 5 }};",
        ]
        return (
            f"for (struct node *p = nodes + {n} - 1; p; p = p->next) {{ unsigned i = p->key;",
            "}",
        )
    if kind == 1:
        case.setup.append("unsigned i = 0;")
        return "do { i++;", f"}} while (i < {n} && {work.scalars[0]} % 509 != 77);"
    if kind == 2:  # A guess that goes past the end divides by zero.
        case.setup.append(f"unsigned left = {n};")
        return "while (1) { if (left == 1) break; unsigned i = 99991 / --left;", "}"
    return f"for (unsigned i = 0; i < {n}; i++) {{", "}"


def speculate(case: Case) -> None:
    work = Work(case, 900)
    head, tail = loop_heads(work, case.between(1, 300))
    body: list[str] = ["unsigned x = 1, y = 1;"]
    for out in "xy"[: case.between(1, 2)]:
        key = case.pick(
            ["i", "i", "i + x", work.element("i"), f"i + {case.pick(work.scalars)}"]
        )
        guard = case.pick(["", "", "", "if (i % 3) ", f"if ({work.element('i')} & 2) "])
        body.append(Statement(f"{guard}{{ {work.costly(out, f'({key})')} }}"))
        body += [effect(work, out) for _ in range(case.between(1, 2))]
        if case.chance(0.3):
            jump = case.pick(["break", "continue", "goto done"])
            body.append(
                Statement(f"if ({out} % {case.pick([5, 101, 307])} == 3) {jump};")
            )
    case.body = [
        "#pragma ncx speculate",
        head,
        *body,
        f"{work.scalars[2]} += x ^ y;",
        tail,
        "done:;",
    ]
    work.declare()


def task(work: Work) -> str:
    case, kind = work.case, work.case.between(0, 8)
    out, key = case.pick(work.scalars), case.pick([*work.scalars, "round", "7", "9"])
    target, source = case.pick(work.arrays), case.pick(work.arrays)
    r = Index("r", 1, work.n.high - 1)
    each, here = f"for (int r = 1; r < {work.n}; r++)", target.at([r])
    if kind == 0:
        return f"{each} {here} = scramble ({target.at([r.shifted(-1)])} + {source.at([r])} + {key});"
    if kind == 1:
        return f"{each} {out} = {out} * 31 + {source.at([r])};"
    if kind == 2:
        return f"{each} {case.pick([here, work.element('scramble (r)', target)])} += {source.at([r])} * {key};"
    if kind < 5:
        loop = (
            "for (int r = 0; r < n; r++) to[r] = x = scramble (x + from[r]); return x;"
        )
        f = work.function(
            "static", "unsigned *to, const unsigned *from, int n, unsigned x", loop
        )
        return f"{case.pick([f'{out} = ', ''])}{f} ({work.pointer()}, {work.pointer()}, {work.n}, {key});"
    if kind > 6:
        return work.divided(key)
    return f"{{ unsigned x; {work.costly('x', key)} {out} = x; }}"


def tasks(case: Case) -> None:
    work = Work(case, case.pick([300, 3000, 9000]))
    body: list[str] = []
    for _ in range(case.between(2, 5)):
        test = f"if ({case.pick([*work.scalars, work.element('5')])} % 3 == 1)"
        kind, text = case.between(0, 11), task(work)
        if kind < 3:
            text = f"{test} {{ {text} }}" + (
                f" else {{ {task(work)} }}" if kind else ""
            )
        elif kind < 5:
            text += " " + case.pick(
                [in_order(case, case.pick(work.arrays))] * 2 + [f"{test} continue;"]
            )
        body.append(Statement(text))
    rounds = f"for (unsigned round = 0; round < {case.between(1, 4)}; round++) {{"
    case.body = [rounds, "#pragma ncx tasks", "{", *body, "}", "}"]
    work.declare()
