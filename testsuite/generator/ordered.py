"""Loops with costly work among lead-ins, tails, scatters, scratch and exits, in any order
and under branches and inner loops.  Some arrays overlap, so that a test has to fail."""

from typing import Callable

from case import REAL, Case, Statement


class Body:
    """Writes statements over the doubles u, v and w, and the unsigned h."""

    def __init__(self, case: Case, trips: int) -> None:
        self.case, self.trips = case, trips
        self.arrays: list[str] = []
        self.room = 20 * trips + 8  # More than all appends to one array.
        self.has_exits = case.chance(0.5)
        self.privates: list[str] = []

    def storage(self, ctype: str, count: int) -> str:
        """A new array, which is seen after the loop."""
        case, name = self.case, self.case.name("a", True)
        if case.chance(0.3):
            case.file_scope.append(f"static {ctype} {name}[{count}];")
        else:
            case.setup.append(f"{ctype} *{name} = {case.allocate(name, count)};")
        case.setup.append(f"FILL ({ctype}, {name}, {count}, {case.between(0, 9) * 4 + 2});")
        case.finish.insert(0, f"DIGEST ({ctype}, {name}, {count});")
        return name

    def array(self) -> str:
        case = self.case
        if self.arrays and case.chance(0.06):
            name = case.name("a", True)
            target = f"hide ({case.pick(self.arrays)} + {case.between(0, 1)})"
            case.setup.append(f"double *{name} = {target};")
            return name
        self.arrays.append(self.storage("double", self.room + 1))
        return self.arrays[-1]

    def table(self) -> str:
        """Subscripts for any array, mostly near their own."""
        case, name = self.case, self.case.name("to")
        case.setup.append(f"int *{name} = {case.allocate(name, self.trips)};")
        entry = f"(k * {case.pick([1, 20])} + scramble (k) % {case.pick([3, 50, 9999])})"
        case.setup.append(f"for (int k = 0; k < {self.trips}; k++) {name}[k] = {entry} % {self.room};")
        return name

    def scatter(self) -> str:
        case = self.case
        ctype = case.pick(["double"] * 3 + ["float", "unsigned", "unsigned short"])
        target = self.some_array() if ctype == "double" else self.storage(ctype, self.room)
        places = ["i", "h % 8", f"h % {self.room}", f"{self.table()}[i]"]
        terms = ["u", "v", "w", "(float) u"] if ctype in REAL else ["1", "h", "u > 0.5"]
        return " ".join(
            f"{target}[{case.pick(places)}] {case.pick('+-')}= {case.pick(terms)};"
            for _ in range(case.between(1, 3))
        )

    def scratch(self) -> str:
        """All of it is filled, by subscripts that may need a trace or a clause."""
        case, name, to = self.case, self.storage("double", 6), self.real()
        place = case.pick(["k", "k", "k * 5 % 6", "(k + h % 6) % 6"])
        if "h" in place or case.chance(0.2):
            self.privates.append(f"{name}[:6]")
        return (
            f"for (int k = 0; k < 6; k++) {name}[{place}] = sin ({self.real()} + k);"
            f" {to} += {name}[1] - {name}[4];"
        )

    def generator(self) -> str:
        """A call that is not inlined, on a seed of the loop's or of the trip's."""
        case, name = self.case, self.case.name("draw", True)
        case.functions.append(
            f"static unsigned {name} (unsigned *seed, int depth) {{"
            f" *seed = scramble (*seed + 1); return depth ? {name} (seed, depth - 1) : *seed; }}"
        )
        seed = case.variable("s", "unsigned", "5")
        return f"{f'{seed} = i;' * case.chance(0.5)} h += {name} (&{seed}, 2);"

    def some_array(self) -> str:
        is_old = self.arrays and self.case.chance(0.15)
        return self.case.pick(self.arrays) if is_old else self.array()

    def real(self) -> str:
        return self.case.pick("uvw")

    def work(self) -> str:
        case, to, x = self.case, self.real(), self.real()
        wave = f"sin ({x} + i) * cos ({self.real()}) + atan ({to})"
        ways: list[Callable[[], str]] = [
            lambda: f"{to} = {wave};",
            lambda: f"for (int k = 0; k < 9; k++) {to} = {wave} + k;",
            lambda: f"for (unsigned k = h % 7; k; k--) {to} = {wave};",
            lambda: f"{to} += {self.some_array()}[i];",
            lambda: f"{self.some_array()}[i] {case.pick(['=', '+='])} {x};",
            lambda: f"{to} += {self.some_array()}[{self.table()}[i]];",
            lambda: f"h += i / (1 + h % 5);",
            lambda: f"h = scramble (h + ({x} > 0.5));",
            lambda: f"{to} = fmax (0, sqrt ({x} + 1.5));",
            lambda: f"{{ double t[3]; for (int k = 0; k < 3; k++) t[k] = {wave} * k;"
            f" {to} = t[1] - t[2]; }}",
            lambda: f"{to} = exp (fmin ({x}, 2)) + log (1 + fabs (floor (3 * {to})));",
            lambda: f"{{ double t[3]; for (int k = 0; k < 3; k++)"
            f" t[k] = 1 / (1 + exp ((k == 1 ? 2 : -1) * ({x} - k)));"
            f" {to} = pow (t[0] + t[1], t[2]); }}",
        ]
        return case.pick(ways)()

    def lead_in(self) -> str:
        case, to = self.case, self.real()
        way = case.between(0, 6)
        if way == 0:
            x = case.variable("x", case.pick(REAL), "0.5")
            return f"{x} += 0.1; {to} += {x};"
        if way == 1:
            seed = case.variable("s", "unsigned", "7")
            return f"{seed} = scramble ({seed} + 1); h ^= {seed};"
        if way == 2:
            seed = case.variable("s", "unsigned", "3")
            return f"h += rand_r (&{seed});"
        if way == 3:
            return f"do {to} = drand48 (); while ({to} > 0.7);"
        if way == 4:
            return self.generator()
        return case.pick([f"{to} += drand48 ();", "h += rand ();"])

    def tail(self) -> str:
        case, x = self.case, self.real()
        way = case.between(0, 7)
        if way <= 1:
            total = case.variable("sum", case.pick(REAL), "1")
            return case.pick([f"{total} += {x};", f"{total} -= {x};", f"{total} = {total} / 2 + {x};"])
        if way == 2:
            count = case.variable("c", case.pick(["int", "long", "unsigned"]), "0")
            guard = f"if ({count} < {case.between(1, self.room - 1)}) "
            return f"{guard}{self.some_array()}[{count}++] = {x};"
        if way == 3 and case.chance(0.5):
            total = case.variable("sum", "double", "0")
            place = case.pick(["i", "2 * i + 1", f"h % {self.room}", f"{self.table()}[i]"])
            return f"{total} += {x}; {self.some_array()}[{place}] = {total};"
        if way == 3:
            sums = self.some_array()
            return f"{sums}[i + 1] = {sums}[i] + {x};"
        if way == 4:
            return f"{case.variable('c', case.pick(['unsigned', 'long']), '0')} += h % 3;"
        if way == 5:
            return f'printf ("{case.seed} %d %a\\n", i, {x});'
        if way == 6:
            last = case.variable("m", "double", "0")
            return f"if ({x} > {last}) {{ {last} = {x}; {self.some_array()}[i] = 1; }}"
        total = case.variable("sum", "double", "0")
        limit = f"if (fabs ({total}) > {case.between(1, 300)}) goto out;"
        return f"{total} += {x}; {limit * self.has_exits}"

    def exit(self) -> str:
        case = self.case
        rarity = case.between(1, 2 * self.trips)
        test = case.pick(
            [
                f"h % {rarity} == 0",
                f"i == number_{case.seed}",
                f"fabs ({self.real()} - 0.6) < 0.5 / {rarity}",
            ]
        )
        return f"if ({test}) {{ see (i); see_real ({self.real()}); goto out; }}"

    def statement(self, depth: int = 0) -> str:
        case = self.case
        if depth < 2 and case.chance(0.2):
            inner = " ".join(self.statement(depth + 1) for _ in range(case.between(1, 2)))
            heads = ["if (i % 3)", f"if ({self.real()} > 0.3)", "if (h & 4)"]
            heads += ["for (int j = 0; j < 2; j++)", "for (int j = h % 4; j > 0; j--)"]
            return f"{case.pick(heads)} {{ {inner} }}"
        ways = [self.work] * 3 + [self.tail] * 2 + [self.scatter] * 2
        ways += [self.exit] * self.has_exits
        return case.pick(ways)()


def head(case: Case, trips: int) -> str:
    """The loop's header, which keeps i below TRIPS."""
    n = case.size(trips)
    x = case.variable("t", "double", "0")
    heads = [f"for (int i = 0; i < {n}; i++)"] * 4
    heads += [f"for (int i = {n} - 1; i >= 0; i -= 2)"]
    heads += [f"for (int i = 0; i < {n} && {x} < {trips / 11}; i++, {x} += 0.1)"]
    return case.pick(heads + [f"for (int i = 0; {x} < {trips / 11}; i++, {x} += 0.1)"])


def mesh(case: Case) -> None:
    """Many calls of a loop that adds near its own trip, until it is rewired."""
    trips = case.between(200, 900)
    body = Body(case, trips)
    body.has_exits, body.room = False, 4 * trips
    near = case.name("near")
    case.setup.append(f"int *{near} = {case.allocate(near, trips)};")
    entry = f"(4 * k + scramble (k) % {case.pick([2, 9, 70])}) % {body.room}"
    case.setup.append(f"for (int k = 0; k < {trips}; k++) {near}[k] = {entry};")
    lines = [body.lead_in() for _ in range(case.pick([0, 0, 0, 1]))]
    lines.append("for (int k = 0; k < 30; k++) u = sin (u + v) + cos (w + h % 5);")
    lines += [body.work() for _ in range(case.between(0, 2))]
    for _ in range(case.between(1, 3)):
        ctype = case.pick(["double"] * 3 + ["float", "unsigned", "unsigned short"])
        target = body.storage(ctype, body.room)
        places = ["4 * i", f"{near}[i]", "(int) (3 * i + step * (1 + sin (u)))"]
        term = case.pick(["u", "(float) v"] if ctype in REAL else ["1", "h"])
        adds = " ".join(f"{target}[{case.pick(places)}] {sign}= {term};" for sign in "+-")
        lines.append(case.pick([adds, f"for (int j = h % 4; j > 0; j--) {{ {adds} }}"]))
    lines += [f"{case.variable('sum', 'double', '1')} -= u;"] * case.between(0, 1)
    case.setup.append(f"srand ({case.seed}); srand48 ({case.seed}); errno = 0;")
    far = f"{near}[scramble (step) % {trips}] = scramble (step + 9) % {body.room};"
    case.body = [
        "for (int step = 0; step < 9; step++) {",
        Statement(f"if (step % {case.between(2, 9)} == 1) {far}"),
        "#pragma ncx parallel",
        head(case, trips) + " {",
        "double u = i + step, v = 0.25, w = -1; unsigned h = scramble (i);",
        *map(Statement, lines),
        "} }",
        "see (errno); see (rand ()); see_real (drand48 ());",
    ]


def generate(case: Case) -> None:
    if case.chance(0.25):
        return mesh(case)
    trips = case.between(3, 400)
    body = Body(case, trips)
    first = [body.lead_in() for _ in range(case.between(0, 2))]
    first += [body.scratch() for _ in range(case.pick([0, 0, 1, 2]))]
    first.append("for (int k = 0; k < 30; k++) u = sin (u + v) + cos (w + h % 5);")
    lines = first + [body.statement() for _ in range(case.between(2, 7))]
    if case.chance(0.15):
        case.random.shuffle(lines)
    case.setup.append(f"int number_{case.seed} = number ({case.between(0, trips)});")
    case.setup.append(f"srand ({case.seed}); srand48 ({case.seed}); errno = 0;")
    clause = f"private({', '.join(body.privates)})" if body.privates else ""
    case.body = [
        f"#pragma ncx {case.pick(['parallel'] * 4 + ['graph'])} {clause}",
        head(case, trips) + " {",
        "double u = i, v = 0.25, w = -1; unsigned h = scramble (i);",
        *map(Statement, lines),
        f"{body.array()}[i] = u + v + w;",
        "}",
        "out: see (errno); see (rand ()); see_real (drand48 ());",
    ]
