"""Chains of nests with no time loop: filters whose temporaries die with the
region, or nearly do, and strides that are known only at run time."""

from arrays import Array
from case import REAL, Case, Index, Statement
from expressions import blend
from nests import enclose, in_order


def stage(case: Case, sizes: list[Index], margin: int, arrays: list[Array]) -> str:
    """Fill the last of ARRAYS from those before it, MARGIN from the edges."""
    target, reach = arrays[-1], min(margin, 2)
    point = [Index(i, margin, n.high - margin - 1) for i, n in zip("ij", sizes)]
    terms = [
        case.pick(arrays[-2:-1] * 2 + arrays[:-1]).at(
            [i.shifted(case.between(-reach, reach) * case.chance(0.6)) for i in point]
        )
        for _ in range(case.between(1, 4))
    ]
    terms += [target.at(point)] * case.chance(0.05)
    guard = f"if ({terms[0]} > 1) " * case.chance(0.08)
    loops = "".join(
        f"for (int {i} = {margin}; {i} < {n} - {margin}; {i}++) "
        for i, n in zip(point, sizes)
    )
    return f"{loops}{guard}{target.at(point)} = {blend(case, target.ctype, terms)};"


def filters(case: Case) -> None:
    """Where a margin grows too little, a stage reads what was there before."""
    rank, ctype = case.pick([1, 2, 2]), case.pick(REAL + ["unsigned"])
    sizes = [case.size(case.between(24, [3000, 90][rank - 1])) for _ in range(rank)]
    arrays = [Array(case, ctype, rank, layouts=["flat", "flat", "vla"][: rank + 1])]
    arrays[0].at([n.shifted(-1) for n in sizes])
    body: list[str] = []
    margin = 0
    for _ in range(case.between(2, 5)):
        margin += case.pick([2] * 7 + [0])
        arrays.append(Array(case, ctype, rank, arrays[0]))
        body.append(Statement(stage(case, sizes, margin, arrays)))
    case.body = enclose(case, body, [], [])
    case.body += [in_order(case, case.pick(arrays))] * case.chance(0.3)
    for array in arrays:
        is_seen = array in (arrays[0], arrays[-1]) or case.chance(0.1)
        array.declare(is_seen)
        release = f"free ({array.name});"
        if not is_seen and release in case.finish:  # Before any other call.
            case.finish.remove(release)
            case.body.append(release)


def strides(case: Case) -> None:
    """Sieves: each nest takes every Pth element, if an earlier one allows."""
    n, ctype = case.size(case.between(50, 9000)), case.pick(["unsigned char", "unsigned"])
    marks = Array(case, ctype, 1, layouts=["flat", "static"])
    mark, own = marks.at([Index("i", 0, n.high)]), marks.at([Index("p", 0, n.high)])
    first = case.pick(["p * p", "p * p", "2 * p", "p", "0"])
    action = case.pick(["= 0", "+= p", f"= 3 * {mark} + 1", f"^= {own}"])
    body = [
        Statement(f"for (int i = 0; i < {n}; i++) {mark} = i >= 2;"),
        f"for (int p = 2; p * p < {n}; p++) {{",
        Statement(f"if ({case.pick([f'!{own}', f'{own} & 2', '0'])}) continue;"),
        f"for (int i = {first}; i < {n}; i += p) {mark} {action};",
        "}",
    ]
    case.body = enclose(case, body, [], [])
    marks.declare()


def generate(case: Case) -> None:
    case.pick([filters, filters, strides])(case)
