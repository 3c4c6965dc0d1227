"""Sums named in `reduction`, of all its types and shapes, over a table that may
be a `double ***`.  The terms are small integers, so any order gives gcc's bits."""

from case import Case, Statement

BINS, WIDTH = 5, 3
TYPES = ["double", "float", "long double", "double _Complex", "float _Complex"]


def rows(case: Case, ctype: str, shape: list[int]) -> str:
    """Zeros behind tables of pointers, whose rows may be reversed or shared."""
    count = 1
    for extent in shape:
        count *= extent
    name = case.name("p")
    case.setup.append(f"{ctype} *{name} = {case.allocate(name, count)};")
    case.setup.append(f"memset ({name}, 0, {count} * sizeof *{name});")
    for depth, extent in enumerate(reversed(shape[1:])):
        count //= extent
        below, name = name, case.name("p")
        row = case.pick(["r"] * 6 + [f"({count} - 1 - r)", "(r / 2)"])
        case.setup += [
            f"{ctype} **{'*' * depth}{name} = {case.allocate(name, count)};",
            f"for (int r = 0; r < {count}; r++) {name}[r] = {below} + {row} * {extent};",
        ]
    return name


def add_sum(case: Case) -> tuple[str, str]:
    """A new variable: how the clause names it, and a statement that adds to it."""
    ctype, name = case.pick(TYPES), case.name("s")
    shape = case.pick(["scalar", "section", "structures", "rows"])
    term = "v + (i - k) * 1.0fi" if "Complex" in ctype else "v"
    if shape == "scalar":
        case.setup.append(f"{ctype} {name} = {case.between(0, 9)};")
        item, place = name, name
    elif shape == "section":
        name = rows(case, ctype, [BINS])
        item, place = f"{name}[:{case.size(BINS)}]", f"{name}[b]"
    elif shape == "rows":
        name = rows(case, ctype, [BINS, WIDTH])
        item, place = f"{name}[:{case.size(BINS)}][:{WIDTH}]", f"{name}[b][c]"
    else:
        members = f"int count; {ctype} x, v[{WIDTH}];"
        case.setup.append(f"struct {{ {members} }} {name}[{BINS}] = {{ 0 }};")
        item, place = f"{name}[:{BINS}]", f"{name}[b].{case.pick(['x', 'v[c]'])}"
    counted = [f"{name}[b].count"] * (shape == "structures")
    parts = [f"__real__ {place}", f"__imag__ {place}", *counted]
    case.finish.insert(
        0,
        f"for (int b = 0; b < {BINS}; b++) for (int c = 0; c < {WIDTH}; c++) "
        + ", ".join(f"see_real ({part})" for part in parts)
        + ";",
    )
    guard = "if (v != 3) " * case.chance(0.3)
    steps = [f"{place} {case.pick('++-')}= {term}", *(f"{n}++" for n in counted)]
    return item, Statement(f"{guard}{', '.join(steps)};")


def generate(case: Case) -> None:
    shape = [case.between(5, 40), case.between(1, 6), case.between(1, 6)]
    cube = rows(case, "double", shape)
    loops = " ".join(
        f"for (int {name} = 0; {name} < {case.size(extent)}; {name}++)"
        for name, extent in zip("ijk", shape)
    )
    cell = f"{cube}[i][j][k]"
    items, steps = zip(*(add_sum(case) for _ in range(case.between(1, 3))))
    case.body += [
        "#pragma ncx parallel",
        f"{loops} {cell} += 1 + scramble (99 * i + 9 * j + k) % 17;",
        f"#pragma ncx parallel reduction(+: {', '.join(items)})",
        f"{loops} {{ int v = {cell}, b = v % {BINS}, c = k % {WIDTH};",
        *steps,
        "}",
    ]
