"""Graphs as modellers write them: cells and junctions are structures with members
of mixed sizes.  Most code between the loops makes no call, so a layout stays in
force and only hooks keep that code right."""

from case import Case, Statement

MEMBERS = ["v", "v", "u", "u", "sum", "sum", "g", "w[0]", "w[2]"]


class Tissue:
    def __init__(self, case: Case, cells: int) -> None:
        self.case = case
        self.n = case.size(cells)
        self.m = case.size(case.between(4, 3 * self.n.high))
        self.cell, self.gap = case.name("cell", True), case.name("gap", True)
        self.has_pointers = case.chance(0.25)
        self.gain = case.variable("s", "double", "1")
        self.declare()

    def array(self, ctype: str, name: str, count: int) -> None:
        case, home = self.case, self.case.between(0, 7)
        if home < 2:
            case.setup.append(f"{['static ', ''][home]}{ctype} {name}[{count}];")
        else:
            case.setup.append(f"{ctype} *{name} = {case.allocate(name, count)};")

    def declare(self) -> None:
        case, n, cell = self.case, self.n, self.cell
        members = ["double v, u, sum;", "float g;", "double w[3];", "int type, next;"]
        members += ["unsigned short beats;"]
        members += [f"{cell} *peer;"] * self.has_pointers
        case.random.shuffle(members)
        case.file_scope += [
            f"typedef struct {cell} {cell}; struct {cell} {{ {' '.join(members)} }};",
            f"typedef struct {{ int from, to; double g, flow; }} {self.gap};",
        ]
        self.array(cell, "c", n.high)
        self.array(self.gap, "gaps", self.m.high)
        self.array("double", "x", n.high)
        self.array("double", "tmp", 4)
        case.setup.append("static double lookup[4] = { 1, 0.5, 3, 2 };")
        case.setup.append("memset (tmp, 0, 4 * sizeof *tmp);")
        near = case.pick(["scramble (r + 1)", "r + scramble (r) % 5", "r / 2"])
        peer = f", .peer = c + scramble (r + 9) % {n}" * self.has_pointers
        case.setup += [
            f"for (int r = 0; r < {n}; r++) x[r] = r % 5, c[r] = ({cell}) {{ .v = r % 7, .u = r % 3,"
            f" .g = 0.5, .w = {{ 1, r % 4, 3 }}, .type = scramble (r) % 4, .next = ({near}) % {n}{peer} }};",
            f"for (int r = 0; r < {self.m}; r++) gaps[r] = ({self.gap}) {{ r % {n}, ({near}) % {n}, r % 3, 0 }};",
            f"int live = {n}, at = 0, least = 0; long hits = 0;",
            "double best = 0, total = 0, kept[24] = { 0 }; float small = 0;",
        ]
        seen = "".join(f"see_real (c[r].{m}), " for m in sorted(set(MEMBERS)))
        case.finish[:0] = [
            f"for (int r = 0; r < {n}; r++) {seen}see (c[r].beats), see_real (x[r]);",
            f"for (int r = 0; r < {self.m}; r++) see_real (gaps[r].flow);",
            "for (int r = 0; r < 4; r++) see_real (tmp[r]);",
        ]

    def member(self, avoided: str = "") -> str:
        if self.case.chance(0.1):
            return self.case.pick(MEMBERS)
        return self.case.pick([m for m in MEMBERS if m != avoided])

    def value(self, own: str, target: str) -> str:
        """From the cell that OWN points to, and from its neighbours."""
        case = self.case
        far = [f"c[{own}->next]."] + [f"{own}->peer->"] * 2 * self.has_pointers
        terms = [
            case.pick(
                [f"{own}->{self.member()}", case.pick(far) + self.member(target)] * 4
                + [f"x[{own}->next]", f"{own}->w[{own}->type % 3]", f"{own}->beats % 4"]
                + [self.gain, "t", f"c[3].{self.member(target)}"]
            )
            for _ in range(case.between(1, 3))
        ]
        if case.chance(0.15):
            terms[0] = f"{case.pick(['cos', 'tanh', 'fabs'])} ({terms[0]})"
        return f"({' + '.join(terms)}) / {len(terms)}.25"

    def carry(self, value: str, index: str) -> str:
        """Scalars and scratch that pass from one iteration to the next."""
        case = self.case
        odd = [f"floor ({value})", f"({value} - 1) * 0", f"fabs ({value})"]
        odd += [f"({index} % 29 == t ? NAN : {value})"]
        test = f"y {case.pick(['<', '<=', '>', '>='])} best"
        use = case.pick(
            [
                f"if ({test}) best = y;",
                f"if ({test}) best = y, at = {index};",
                f"best = {test} ? best : y;",
                f"best = {case.pick(['fmin', 'fmax'])} (best, y);",
                "total += y / 3;",
                "if (y > 1) total -= y / 3;",
                "for (int k = 0; k < 2; k++) total += y / (k + 3);",
                "small += y;",
                "hits += y > 1;",
                f"if (y > 1) at = {index};",
                f"if ({index} % 50 - 9 < least) least = {index} % 50 - 9;",
                "for (int k = 0; k < 3; k++) tmp[k] = y + k; hits += tmp[1] > 2;",
                "tmp[3] = y; total += tmp[3];",
                "if (y > 1) tmp[0] = y; hits += tmp[0] > 2;",
            ]
        )
        return f"{{ double y = {case.pick([value] * 3 + odd)}; {use} }}"

    def carries(self, value: str, index: str) -> str:
        count = self.case.pick([0, 0, 0, 1, 1, 2])
        return " ".join(self.carry(value, index) for _ in range(count))

    def update(self) -> str:
        case, target = self.case, self.member()
        store, other = (f"p->{target} = {self.value('p', target)};" for _ in "ab")
        return case.pick(
            [store] * 3
            + [
                f"switch (p->type) {{ case 0: {store} break; case 2: {other} case 3: p->beats++; }}",
                f"if (p->type == 1) {store} else {other}",
                f"if (p->{self.member()} > 1.5) {{ {store} p->beats += 3; }}",
                f"for (int k = 0; k < {case.pick(['3', 'p->type'])}; k++) p->w[k] = p->w[k] / 2 + {self.value('p', 'w[0]')} / 4;",
                f"{{ double own[2] = {{ p->v, {self.value('p', target)} }}; p->{target} = own[p->type & 1]; }}",
                f"x[p - c] = p->{target};",
                f"p->{target} = lookup[(p->v > 2) + 2 * (p->u > 1)] + p->u / 2;",
                f"if (t & 1) {store}",
            ]
        )

    def cell_loop(self) -> str:
        case, n = self.case, self.case.pick([self.n.text] * 4 + ["live"])
        body = " ".join(self.update() for _ in range(case.between(1, 3)))
        start = case.pick(
            [f"for (int i = 0; i < {n}; i++) {{ {self.cell} *p = c + i;"] * 3
            + [
                f"for ({self.cell} *p = c; p < c + {n}; p++) {{",
                f"for (long i = {n} - 1; i > 0; i -= 2) {{ {self.cell} *p = &c[i];",
            ]
        )
        return f"{start} {body} {self.carries(f'p->{self.member()}', '(p - c)')} }}"

    def gap_loop(self) -> str:
        case, target = self.case, self.member()
        source, (a, b) = self.member(target), ("c[gaps[e].from]", "c[gaps[e].to]")
        uses = [
            f"{a}.{target} -= f;",
            f"{b}.{target} += f;",
            f"{b}.{target} += f;",
            "gaps[e].flow = gaps[e].flow / 2 + f;",
            f"if (f > 0) {b}.beats++;",
            f"if ({a}.type) x[gaps[e].to] += f;",
            f"if (f > {b}.{target}) {b}.{target} = f;",
        ]
        body = " ".join(case.random.sample(uses, case.between(1, 3)))
        flow = f"double f = gaps[e].g * ({a}.{source} - {b}.{source}) / 64;"
        return f"for (int e = 0; e < {self.m}; e++) {{ {flow} {body} {self.carries('f * 64', 'e')} }}"

    def somewhere(self) -> str:
        return f"c[{self.case.pick(['0', '3', f'{self.n} - 1', f't * 5 % {self.n}'])}]"

    def look(self) -> str:
        case, s, cell = self.case, self.gain, self.somewhere()
        place, each = f"{cell}.{self.member()}", f"for (int r = 0; r < {self.n}; r++)"
        return case.pick(
            [
                f"{s} = {s} / 2 + {place} / 4;",
                f"{s} = gaps[t % {self.m}].flow + x[2];",
                f'printf ("{case.seed} %a %d\\n", {place}, {cell}.beats);',
                f"hash += ((unsigned char *) &{place})[2];",
                f"{{ {self.cell} copy = {cell}; {s} = copy.{self.member()}; }}",
                f"{{ double top = 0; {each} if (c[r].v > top) top = c[r].v; {s} = top / 2; }}",
                f"{each} {s} = {s} / 2 + c[r].{self.member()} / 4;",
                f"if (t > 3 && {place} > 2) {case.pick(['break', 'goto done', 'continue'])};",
                f"see_real ({place});",
            ]
        )

    def change(self) -> str:
        case, cell, n = self.case, self.somewhere(), self.n
        return case.pick(
            [f"{cell}.{self.member()} {case.pick(['=', '+='])} t % 3;"] * 4
            + [
                f"gaps[t % {self.m}].g = t % 2;",
                f"{cell} = {self.somewhere()};",
                f"memmove (c + 1, c + 2, {case.between(1, 5)} * sizeof *c);",
                f"memset ({cell}.w, 0, sizeof c->w);",
                f"memcpy (x + 1, {cell}.w, sizeof c->w);",
                f"((unsigned char *) &{cell}.v)[3] ^= 1;",
                f"for (int r = 0; r < {case.pick([n.text, '4'])}; r++) c[r].{self.member()} = r % 2;",
                f"{cell}.type = t % 4;",
                f"{cell}.next = t % {n};",
                f"gaps[1].to = t % {n};",
                "lookup[t % 4] = t % 3;",
                f"live = {n} - t % 3;",
            ]
        )


def generate(case: Case) -> None:
    grow(Tissue(case, case.between(8, case.pick([40, 300, 1200]))))


def large(case: Case) -> None:
    """With enough cells for METIS to divide them among 16 ranks."""
    grow(Tissue(case, case.between(5000, 20000)))


def grow(tissue: Tissue) -> None:
    case = tissue.case
    loops = [tissue.cell_loop, tissue.gap_loop]
    body = [make() for make in loops + [case.pick(loops)] * case.between(0, 2)]
    case.random.shuffle(body)
    if case.chance(0.2):
        around = case.pick(["if (t % 3)", "for (int part = 0; part < 2; part++)"])
        body[0] = f"{around} {body[0]}"
    for _ in range(case.between(0, 3)):
        when = case.pick(["", "", f"if (t % {case.between(2, 7)} == 1)", "if (t == 5)"])
        what = case.pick([tissue.look, tissue.change])()
        body.insert(case.between(0, len(body)), f"{when} {{ {what} }}")
    case.body = [
        f"for (int again = 0; again < {case.pick([1, 1, 2, 3])}; again++) {{",
        "#pragma ncx graph",
        f"for (int t = 0; t < {case.size(case.between(3, 24))}; t++) {{",
        *map(Statement, body),
        "hash += at + least + hits; kept[t % 24] = best;",
        "if (t % 3 == 1) best = total = t % 2;",
        "}",
        "done:;",
        "for (int r = 0; r < 24; r++) see_real (kept[r]);",
        "see_real (total), see_real (small);",
        Statement(f"{{ int t = again; {tissue.change()} }}"),
        "}",
    ]
