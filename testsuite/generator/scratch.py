"""Loops that use scratch arrays, call functions that are not inlined, or are
clear only by run-time values.  Many are one step away from being parallel."""

from case import Case, Statement


def array(case: Case, count: int, is_seen: bool = True) -> str:
    """A new array of unsigned: static, local, on the heap, or behind a global."""
    name, home = case.name("a", True), case.between(0, 4)
    if home == 0:
        case.file_scope.append(f"static unsigned {name}[{count}];")
    elif home == 1:
        case.setup.append(f"unsigned {name}[{count}];")
    elif home == 2:
        case.file_scope.append(f"static unsigned *{name};")
        case.setup.append(f"{name} = {case.allocate(name, count)};")
    else:
        case.setup.append(f"unsigned *{name} = {case.allocate(name, count)};")
    if is_seen or home < 3:
        case.setup.append(f"FILL (unsigned, {name}, {count}, {case.between(0, 40)});")
    else:
        case.setup.append(f"for (int k = 0; k < {count}; k++) {name}[k] = k;")
    if is_seen:
        case.finish.insert(0, f"DIGEST (unsigned, {name}, {count});")
    return name


def use_scratch(case: Case, p: str, q: str, m: str, data: str) -> str:
    """A statement over the M elements of P and of Q, and the variable h."""
    low = case.pick(["0"] * 7 + ["1"])
    high = case.pick([m] * 7 + [f"{m} - 1", f"1 + i % {m}"])
    each = f"for (int k = {low}; k < {high}; k++)"
    return case.pick(
        [
            f"{each} h = 3 * h + {p}[k];",
            f"{each} h ^= {p}[(k + 1) % {m}] + k;",
            f"{each} {q}[{m} - 1 - k] = {p}[k] + h;",
            f"{each} {p}[k] += {data}[i];",
            f"h += {p}[h % {m}];",
            f"if (h % 3) {p}[{m} / 2] = h;",
            f"memcpy ({q}, {p}, {m} * sizeof *{p});",
            f"for (int s = 1; s < {m}; s *= 2) {each} if (k >= s) {p}[k] += {p}[k - s];",
            f"{{ unsigned *from = {p}, *to = {q}; for (int s = 1; s < {m}; s *= 2) {{"
            f" {each} to[k] = from[k] + 3 * from[(k + s) % {m}];"
            f" unsigned *old = from; from = to; to = old; }} h += from[0] + (to == {p}); }}",
        ]
    )


def scratch(case: Case) -> None:
    trips, width = case.between(1, 40), case.between(2, 9)
    n, m = case.size(trips), str(case.size(width))
    data, out = array(case, trips), array(case, trips)
    p, q = (array(case, width, case.chance(0.7)) for _ in range(2))
    is_named = case.chance(0.3)
    fills = [
        case.pick(
            [
                f"for (int k = 0; k < {m}; k++) {a}[k] = {data}[i] + k;",
                f"for (int k = 0; k < 2 * {m}; k += 2) {a}[k / 2] = h ^ k;",
                f"memset ({a}, i, {m} * sizeof *{a});",
            ]
        )
        for a in (p, q)
        if is_named or case.chance(0.8)
    ]
    clause = f" private({p}[:{m}], {q}[:{m}])" if is_named else ""
    skip = "if (h % 4 == 0) continue;" if not is_named and case.chance(0.2) else ""
    uses = [use_scratch(case, *case.pick([(p, q), (q, p)]), m, data) for _ in range(4)]
    case.body += [
        f"#pragma ncx parallel{clause}",
        f"for (int i = 0; i < {n}; i++) {{ unsigned h = {data}[i]; {skip}",
        *fills,
        *map(Statement, uses[: case.between(1, 4)]),
        f"{out}[i] = h + {p}[0]; }}",
    ]


def calls(case: Case) -> None:
    trips = case.between(1, 30)
    data, out = array(case, 4 * trips + 4), array(case, 4 * trips + 4)
    walk, order = case.name("walk", True), case.name("order", True)
    reach = case.between(0, 4)
    case.functions += [
        f"static void {walk} (unsigned x, const unsigned *from, unsigned *to) {{"
        f" if (x > 1) {walk} (x / 3, from, to); to[{reach}] = 3 * to[0] + *from + x; }}",
        f"static int {order} (const void *a, const void *b) {{"
        " unsigned x = *(const unsigned *) a, y = *(const unsigned *) b;"
        " return (x > y) - (x < y); }",
    ]
    row = f"&{out}[{case.pick([4, 4, 4, 3])} * i]"
    statements = [
        f"{walk} (h % 99, &{case.pick([data, data, out])}[i], {row});",
        f"{{ unsigned t[5] = {{ h }}; {walk} (i, {data}, t); h += t[{reach}]; }}",
        f"qsort ({row}, {case.between(2, 5)}, sizeof (unsigned), {order});",
        "h += rand_r (&h);",
        '{ char t[40]; snprintf (t, 40, "a=%u b=%g", h, h / 7.0);'
        " h += strtod (strchr (t, 'b') + 2, 0) > 1e8; }",
        f'snprintf ((char *) {row}, {case.pick([8, 16, 17])}, "%u%u", h, h);',
    ]
    case.body += [
        "#pragma ncx parallel",
        f"for (int i = 0; i < {case.size(trips)}; i++) {{ unsigned h = {data}[i];",
        *(Statement(case.pick(statements)) for _ in range(case.between(1, 3))),
        f"{array(case, trips)}[i] = h; }}",
    ]


def tested(case: Case) -> None:
    """Tiles, a pivot row, a permutation, or two arrays in one block."""
    side, tile = case.between(3, 36), case.between(1, 7)
    a, n = array(case, (side + 2) ** 2), case.size(side)
    table, slip = case.name("t"), case.pick([0, 0, 0, 1])
    case.setup.append(f"int {table}[{side}]; shuffle ({table}, {side}, {case.seed});")
    if slip:
        case.setup.append(f"{table}[{case.between(1, side - 1)}] = {table}[0];")
    size, across = case.size(tile), case.size(-(-side // tile))
    each, k = f"for (int i = 0; i < {n}; i++)", case.size(case.between(0, side - 1))
    loops = [
        f"for (int t = 0; t < {across} * {across}; t++) {{"
        f" int i0 = t / {across} * {size}, j0 = t % {across} * {size};"
        f" for (int i = i0; i < MIN (i0 + {size}, {n}); i++)"
        f" for (int j = j0; j < MIN (j0 + {size} + {slip}, {n}); j++)"
        f" {a}[i * {n} + j] = 3 * {a}[i * {n} + j] + t; }}",
        f"for (int p = 0; p < {n} * {n}; p++)"
        f" {a}[p % {n} * ({n} - {slip}) + p / {n}] = p;",
        f"{each} if ({a}[i * {n} + {k}] % 5) for (int j = 0; j < {n}; j++)"
        f" {a}[i * {n} + j] = 3 * {a}[i * {n} + j] + {a}[{k} * {n} + j + {slip}];",
        f"{each} {a}[{table}[i]] = {a}[{table}[i]] / 3 + i;",
        f"{each} {a}[{n} - {slip} + i] = {a}[{table}[i]] + 1;",
    ]
    case.body += ["#pragma ncx parallel", case.pick(loops)]


def generate(case: Case) -> None:
    case.pick([scratch, scratch, scratch, calls, tested])(case)
