"""Memory that speculate and tasks may wrongly take to be untouched: pointers that
share a block or change, local arrays, and writes by the C library."""

from arrays import DISTANCES
from case import Case, Statement

# Every pointer has SPAN words behind it.  A block of three spans is large enough
# for the runtime to know its bounds.
SPAN = 128


class Memory:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.blocks = [self.block() for _ in range(3)]
        case.setup += [
            f"unsigned *p = {self.start()}, *q = {self.start()}, *r = {self.start()};",
            f"struct {{ unsigned *at; int n; }} view = {{ {self.start()}, 90 }}, *h = {case.pick(['&view', 'hide (&view)'])};",
            f"unsigned *rows[2] = {{ {self.start()}, {self.start()} }};",
        ]
        self.far = self.far_pointer()
        self.scalars = [case.variable("s", "unsigned", str(k)) for k in range(2)]

    def block(self) -> str:
        case, home = self.case, self.case.between(0, 3)
        name, count = case.name("b", True), 3 * SPAN
        if home == 0:
            case.file_scope.append(f"static unsigned {name}[{count}];")
        elif home == 1:
            case.setup.append(f"unsigned {name}[{count}];")
        else:
            case.setup.append(f"unsigned *{name} = {case.allocate(name, count)};")
        case.setup.append(f"FILL (unsigned, {name}, {count}, {case.between(0, 99)});")
        case.finish.insert(0, Statement(f"DIGEST (unsigned, {name}, {count});"))
        return name

    def start(self) -> str:
        offset = self.case.pick([0, 0, 1, SPAN - 1, SPAN, SPAN, 2 * SPAN])
        text = f"{self.case.pick(self.blocks)} + {offset}"
        return f"(unsigned *) hide ({text})" if self.case.chance(0.5) else f"({text})"

    def far_pointer(self) -> str:
        """An offset pointer, in an expression that leads back to its array."""
        name, distance = self.case.name("far"), self.case.pick(DISTANCES)
        if self.case.chance(0.5):  # It equals the start of any block.
            other = self.case.pick(self.blocks)
            self.case.setup += [
                f"unsigned *{name} = hide ({other});",
                f"long {name}_gap = ((long) {self.start()} - (long) {name}) / 4;",
            ]
            return f"({name} + {name}_gap)"
        self.case.setup.append(f"unsigned *{name} = hide ({self.start()} - {distance}L);")
        return f"({name} + {distance}L)"

    def pointer(self) -> str:
        variables = ["p", "q", "r", "h->at", "rows[i & 1]", self.far]
        return self.case.pick(variables + self.blocks)

    def function(self, parameters: str, body: str) -> str:
        """In BODY, SELF is the function's name."""
        name = self.case.name("work", True)
        self.case.functions.append(
            f"static unsigned {name} ({parameters}) {{ {body.replace('SELF', name)} }}"
        )
        return name

    def reader(self) -> str:
        """A costly statement that computes x from x and from memory."""
        case, a = self.case, self.pointer()
        each = f"for (int k = 0; k < {case.pick([SPAN, SPAN, 'h->n'])}; k++)"
        walk = f"for (int k = 0; k < {SPAN}; k++) x = scramble (x + a[k]); return x;"
        fill = f"for (int k = 0; k < {SPAN}; k++) own[k % 8] += x = scramble (x + a[k]); return x;"
        kind = case.between(0, 7)
        if kind == 0:
            return f"x = {self.function('unsigned x, const unsigned *a', walk)} (x, {a});"
        if kind == 1:
            f = self.function("unsigned x, const unsigned *a, unsigned *own", fill)
            return f"x = {f} (x, {a}, scratch);"
        return [
            f"{each} x = scramble (x + {a}[k]);",
            f"{each} x = scramble (x + {a}[{self.pointer()}[k] % {SPAN}] + {case.pick(self.scalars)});",
            f"{each} x = scramble (x + ((unsigned char *) {a})[4 * k + 1]);",
            f"{each} scratch[x % 8] += x = scramble (x + {a}[k]);",
            f"for (const unsigned *k = {a}; k < {a} + {SPAN}; k++) x = scramble (x + *k);",
            f"{each} x += 9 * sqrt (scramble (x + {a}[k]) % 9999 - 0.5) > 400;",
        ][kind - 2]

    def writer(self) -> str:
        """A cheap statement that changes memory, or a pointer, by x."""
        case, a, at = self.case, self.pointer(), f"x % {SPAN - 4}"
        put = f"put (&{a}[{at}], x);"
        return case.pick(
            [f"{a}[{at}] += x;", put] * 3
            + [
                f"memcpy ({a} + {at}, &x, sizeof x);",
                f"memset ({a} + {at}, x, 9);",
                f"memcpy ({a}, scratch, 8 * sizeof x);",
                f'snprintf ((char *) ({a} + {at}), 12, "%u", x);',
                f'sscanf ("7", "%u", {a} + {at});',
                f"*(unsigned *) ((size_t) {a} + 4 * ({at})) = x;",
                f"(x & 64 ? {a} : {self.pointer()})[{at}] = x;",
                "{ unsigned *old = p; p = q; q = old; }",
                f"{case.pick(['r', 'h->at', 'rows[x >> 9 & 1]'])} = {a};",
                f"h->n = 60 + x % {SPAN - 60};",
                f"{case.pick(self.scalars)} += x;",
                "scratch[x >> 8 & 7] = i;",
                "hash += errno == EDOM, errno = 0;",
                f'printf ("{case.seed} %u\\n", x + {a}[5]);',
            ]
        )

    def sweep(self) -> str:
        """A costly statement that writes a range, whose ends matter."""
        case, to, source = self.case, self.pointer(), self.pointer()
        n = case.pick([SPAN, SPAN, SPAN - 1, "h->n"])
        mix = f"x = scramble (x + {source}[k])"
        if case.chance(0.15):
            halves = "SELF (a, b, n / 2) * 3 + SELF (a + n / 2, b + n / 2, n - n / 2)"
            f = self.function(
                "unsigned *a, const unsigned *b, int n",
                f"return n < 2 ? *a = scramble (*a + *b) : {halves};",
            )
            return f"x = {f} ({to}, {source}, {n});"
        return case.pick(
            [
                f"for (int k = 0; k < {n}; k++) {to}[k] = {mix};",
                f"for (int k = {n}; k-- > 0;) {to}[k] = {mix};",
                f"{{ int k = 0; do {to}[k] = {mix}; while (++k < {n}); }}",
                f"for (int k = 0; ({to}[k] = {mix}) % 300 && k < {n} - 1; k++);",
                f"for (int k = 0; k < {n}; k++) {to}[{source}[k] % {SPAN}] += x++;",
                f"for (int k = 0; k < {n}; k++) if (({mix}) & 4) {to}[{SPAN - 1} - k] = x;",
                f"for (int j = 0; j < 9; j++) for (int k = j; k < {n}; k += 2) {to}[k - j] ^= {mix};",
            ]
        )


def speculate(case: Case) -> None:
    memory, body = Memory(case), []
    for _ in range(case.between(1, 2)):
        body.append(case.pick([memory.reader] * 5 + [memory.sweep])())
        for _ in range(case.between(1, 3)):
            when = case.pick(["", "if (x % 5 == 0) ", "if (i % 16 == 9) "])
            body.append(when + memory.writer())
    scratch = "unsigned scratch[8] = { 1 };"
    outside, inside = case.pick([(scratch, ""), ("", scratch), ("", scratch)])
    case.body = [
        outside,
        "#pragma ncx speculate",
        f"for (int i = 0; i < {case.size(case.between(20, 200))}; i++) {{",
        f"unsigned x = i; {inside}",
        *map(Statement, body),
        "hash = hash * 31 + x + scratch[i % 8];",
        "}",
    ]


def tasks(case: Case) -> None:
    memory, parts = Memory(case), []
    for k in range(case.between(3, 6)):
        make = case.pick([memory.sweep] * 3 + [memory.reader] * 2 + [memory.writer])
        key = case.pick(["i", "i", "i + 7", f"y{case.between(0, 5)}"])
        test = f"if (y{case.between(0, 5)} & 16) " * case.chance(0.15)
        parts.append(f"{test}{{ unsigned x = {key}; {make()} y{k} = x; }}")
    if case.chance(0.2):
        parts[:2] = [f'_Pragma ("ncx tasks") {{ {parts[0]} {parts[1]} }}']
    case.body = [
        f"unsigned scratch[8] = {{ 1 }}, {', '.join(f'y{k} = {k}' for k in range(6))};",
        f"for (int i = 0; i < {case.between(1, 6)}; i++) {{",
        *["#pragma ncx tasks", "{", *map(Statement, parts), "}"],
        f"see ({' ^ '.join(f'y{k}' for k in range(6))}), see (scratch[i]);",
        "}",
    ]


def generate(case: Case) -> None:
    case.pick([speculate, tasks])(case)
