"""Nests of every style, the code between them, and the region around them."""

from typing import Callable

from arrays import Array
from case import REAL, SIGNED, UNSIGNED, Case, Index, Statement, see
from expressions import Scope, any_subscript, one_to_one
from loops import loop
from statements import recurrence, statement, stencil

ELEMENTS = REAL * 3 + SIGNED[2:] + UNSIGNED


def nest(scope: Scope, sizes: list[Index], last: Callable[[Scope], str]) -> list[str]:
    case = scope.case
    shape = loop(case, sizes[0], scope.indices)
    known = len(scope.values)
    scope.indices.append(shape.index)
    scope.home.append(one_to_one(case, shape.index))

    def statements(count: int) -> list[str]:
        scope.may_continue = shape.may_continue
        return [Statement(statement(scope)) for _ in range(count)]

    if len(sizes) == 1:
        body = statements(case.between(0, 2) if last is statement else case.chance(0.3))
        body.append(Statement(last(scope)))
    else:
        body = statements(case.chance(0.2))
        for _ in range(1 + case.chance(0.1)):
            body += nest(scope, sizes[1:], last)
        body += statements(case.chance(0.2))
    del scope.indices[-1], scope.home[-1], scope.values[known:]
    serial = [Statement("#pragma ncx serial")] * case.chance(0.02)
    return [shape.before, *serial, shape.head, *body, shape.tail]


def in_order(case: Case, array: Array) -> Statement:
    """A look at one element, or a change to it."""
    element, value = array.somewhere(), case.between(0, 9)
    seen = see(array.ctype, element)
    return Statement(
        case.pick(
            [seen, f"{element} = {value};"] * 4
            + [
                f'_Pragma ("ncx once out(hash)") {seen}',
                f'{{ {array.ctype} v; _Pragma ("ncx once out(v)") v = {element} / 2; {array.somewhere()} = v; }}',
                f"DIGEST ({array.ctype}, &{element}, 1);",
                f"FILL ({array.ctype}, &{element}, 1, {4 * value + 2});",
            ]
        )
    )


def make_arrays(case: Case, rank: int) -> list[Array]:
    arrays = [Array(case, case.pick(ELEMENTS), rank).displace()]
    twin = arrays[0] if arrays[0].is_pointer() else None
    arrays.append(Array(case, arrays[0].ctype, rank, twin))
    return arrays + [
        Array(case, case.pick(ELEMENTS), case.between(1, rank)).displace()
    ] * case.chance(0.5)


def time_loop(case: Case, arrays: list[Array], body: list[str]) -> list[str]:
    a, b = arrays[0].name, arrays[1].name
    steps, swap = case.between(2, 4), []
    if arrays[1].twin and case.chance(0.7):
        steps += steps % 2  # So that each pointer is freed under its own name.
        swap = [f"{{ void *old = {a}; {a} = {b}; {b} = old; }}"]
    return [f"for (int t = 0; t < {case.invariant(steps)}; t++) {{", *body, *swap, "}"]


def enclose(
    case: Case, body: list[str], clauses: list[str], others: list[str]
) -> list[str]:
    """BODY as a region: parallel, a scop, or under one of the OTHERS."""
    directive = case.pick(["parallel"] * 4 + ["scop"] + others)
    if clauses or directive == "parallel":
        return [" ".join(["#pragma ncx parallel", *clauses]), "{", *body, "}"]
    if directive == "scop":
        return ["#pragma scop", *body, "#pragma endscop"]
    return [
        f"#pragma ncx {directive}",
        *(["{", *body, "}"] if directive == "tasks" else body),
    ]


def generate(case: Case) -> None:
    rank = case.pick([1, 1, 1, 2, 2, 2, 2, 3])
    largest = case.pick({1: [40, 100, 3000], 2: [12, 24, 90], 3: [8, 8, 16]}[rank])
    sizes = [
        case.invariant(
            case.between(0, 2) if case.chance(0.05) else case.between(5, largest)
        )
        for _ in range(rank)
    ]
    arrays, extras = make_arrays(case, rank), []
    body: list[str] = []
    clauses: list[str] = []
    is_stencil = case.chance(0.25)
    for target in (
        arrays[:2]
        if is_stencil
        else case.random.choices(arrays, k=case.pick([1, 1, 2, 2, 3]))
    ):
        last = stencil if is_stencil else case.pick([statement] * 3 + [recurrence])
        scope = Scope(
            case,
            [a for a in arrays if a is not target],
            target,
            case.pick([0, 0, 0.15, 0.35]),
        )
        body += nest(scope, sizes + [case.invariant(3)] * case.chance(0.1), last)
        body += [in_order(case, case.pick(arrays))] * case.chance(0.3)
        clauses += scope.clauses
        extras += scope.extras
    others = ["tasks"]
    if case.chance(0.3):
        body = time_loop(case, arrays, body)
        others += ["graph", "speculate"]
    case.body = [*enclose(case, list(filter(None, body)), clauses, others), "done:;"]
    for array in arrays + extras:
        array.declare()


def independent(case: Case) -> None:
    """Stores through a permutation, or by a function that cannot be seen."""
    ctype, count = case.pick(ELEMENTS), case.between(5, 900)
    target, source = Array(case, ctype, 1), Array(case, ctype, 1)
    shape = loop(case, case.invariant(count), [])
    i, order, put = shape.index, case.name("order"), case.name("put", True)
    case.setup.append(f"int *{order} = {case.allocate(order, i.high + 1)};")
    case.setup.append(f"shuffle ({order}, {i.high + 1}, {case.seed});")
    place = target.at([Index(f"{order}[{i}]", 0, i.high)])
    value = f"{source.at([any_subscript(case, i)])} / 2 + {place} / 4"
    store = f"{place} = {value};"
    if case.chance(0.4):
        case.functions.append(
            f"static void {put} ({ctype} *p, {ctype} x) {{ *p = x; }}"
        )
        case.setup.append(f"__typeof__ (&{put}) call = hide ({put});")
        store = f"call (&{place}, {value});"
    head = [shape.before, "#pragma ncx parallel independent", shape.head]
    case.body = [*head, store, shape.tail, in_order(case, target)]
    target.declare()
    source.declare()
