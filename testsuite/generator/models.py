"""Cell models that call libm: wide structures, scratch of all kinds, exits, and
models in another file or behind a pointer."""

from typing import Callable

from case import Case, Statement

CELLS = 150
SCRATCH = 6


def expression(case: Case, leaf: Callable[[], str], depth: int = 2) -> str:
    if depth == 0:
        return leaf()
    a, b = expression(case, leaf, depth - 1), expression(case, leaf, depth - 1)
    return case.pick(
        [f"({a} + {b})", f"({a} - {b} * 0.3)", f"({a} * 0.1 * {b})", a] * 2
        + [f"{a} / (1 + exp ({b} * 0.01))"] * 3
        + [f"log (1 + fabs ({a}))", f"pow (1 + fabs ({a}), 0.3)", f"cos ({a})"]
        + [f"({a} < 1 ? {b} : 0.5)", f"sqrt ({a})" if case.chance(0.1) else b]
    )


def equations(case: Case, members: int, others: list[str]) -> list[str]:
    """Statements on the cell `c', mostly in the order of its members."""

    def leaf() -> str:
        if case.chance(0.2):
            return case.pick(others)
        return f"c->m{case.between(0, members - 1)}"

    targets = [k for k in range(members) if case.chance(0.7)]
    targets += [case.between(0, members - 1) for _ in range(2)]
    return [
        f"{f'if ({leaf()} > 2) ' * case.chance(0.1)}c->m{k} {case.pick(['=', '+='])}"
        f" {expression(case, leaf, case.between(1, 2))};"
        for k in targets
    ]


def scratch(case: Case) -> tuple[str, list[str]]:
    """A clause, and statements that keep an array across a call."""
    size = case.size(case.between(2, SCRATCH))
    first, second = case.name("w"), case.name("w")
    kind = case.pick(["shared", "named", "swapped", "stack", "heap"])
    for name in [first, second]:
        case.setup.append(f"double *{name} = {case.allocate(name, SCRATCH)};")
        case.setup.append(f"FILL (double, {name}, {SCRATCH}, 2);")
        if kind == "shared":
            case.finish.insert(0, f"DIGEST (double, {name}, {SCRATCH});")
    each = f"for (int k = 0; k < {size}; k++)"
    begin = {
        "stack": f"double p[{size}];",
        "heap": f"double *p = malloc ({size} * sizeof *p);",
    }.get(kind, f"double *p = {first};")
    lines = [begin, f"{each} p[k] = c->m0 * k + c->m1;"]
    lines += ["double e = exp (p[0] * 0.01) + pow (1 + fabs (p[1]), 0.7);"]
    if kind == "swapped":
        lines += [
            f"double *q = {second}; for (int r = 0; r < i % 3; r++)",
            f"{{ {each} q[k] = p[k] + e; double *t = p; p = q; q = t; }}",
        ]
    lines += [f"{each} c->m2 += p[k] * e;", "free (p);" * (kind == "heap")]
    is_named = kind == "named" or (kind == "swapped" and case.chance(0.5))
    sections = f"{first}[0:{SCRATCH}], {second}[0:{SCRATCH}]"
    return f" private({sections})" * is_named, lines


def far_model(case: Case, cell: str, members: int) -> str:
    """Define a model that the loop cannot inline, and return its call."""
    name, gain = case.name("model", True), case.name("gain", True)
    head = f"double {name} (struct {cell} *c, float dt, int k)"
    body = " ".join(equations(case, members, ["dt", gain, f"{name}_gate (dt, k)"]))
    is_pointer = case.chance(0.4)
    home = case.functions if is_pointer and case.chance(0.5) else case.other_file
    home += [
        f"{case.pick(['', 'static '])}double {gain} = 0.7;",
        f"static double {name}_gate (double x, int k) {{ return exp (x * k / 99); }}",
        f"{head} {{ {body} if (k % 7 == 0) return dt; return exp (c->m0 / 99); }}",
    ]
    case.file_scope.append(f"extern {head};")
    if is_pointer:
        case.setup.append(f"__typeof__ ({name}) *model = hide ({name});")
    guard = case.pick(["", "", "if (i % 5) "])
    return f"{guard}c->m1 += {'model' if is_pointer else name} (c, c->m2, i);"


def generate(case: Case) -> None:
    members = case.pick([4, 12, 23])
    types = case.pick([["double"]] * 3 + [["float"], ["double", "double", "float"]])
    cell = case.name("cell", True)
    fields = " ".join(f"{case.pick(types)} m{k};" for k in range(members))
    case.file_scope.append(f"struct {cell} {{ {fields} }};")
    case.other_file += ["#include <math.h>", case.file_scope[-1]]
    each = f"for (int i = 0; i < {CELLS}; i++)"
    case.setup += [
        f"struct {cell} *cells = {case.allocate('cells', CELLS)};",
        "double dt = number (3) / 7., sum = 0;",
        *(
            f"{each} cells[i].m{k} = scramble (i * 99 + {k}) % 999 / 300.;"
            for k in range(members)
        ),
    ]
    case.finish[:0] = [f"{each} see_real (cells[i].m{k});" for k in range(members)]
    case.finish[:0] = ["see (errno); see_real (sum);"]

    clause, lines = scratch(case) if case.chance(0.4) else ("", [])
    lines += map(Statement, equations(case, members, ["dt", "i"]))
    extras = ["sum += c->m3;"] * case.chance(0.2)
    if case.chance(0.35):
        extras.append(far_model(case, cell, members))
    elif case.chance(0.4) and not any("malloc" in line for line in lines):
        extras.append(f"if (i > {case.between(0, CELLS)} && c->m3 > 1.5) break;")
    for extra in extras:
        lines.insert(len(lines) - case.between(0, 2), Statement(extra))
    case.body += [
        f"#pragma ncx parallel{clause}",
        f"for (int i = 0; i < {case.size(case.between(CELLS // 3, CELLS))}; i++)",
        f"{{ struct {cell} *c = &cells[i];",
        *lines,
        "}",
    ]
