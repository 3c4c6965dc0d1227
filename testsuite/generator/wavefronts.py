"""Two loops whose points read what earlier ones wrote: dynamic programmes and
sweeps.  Some reach too far, or carry too much, to be wavefronts."""

from arrays import Array
from case import Case, Index, Statement

MARGIN = 3


def loop(case: Case, name: str, trips: int, falls: bool) -> tuple[Index, str]:
    end = case.size(MARGIN + trips)
    head = (
        f"for (int {name} = {end} - 1; {name} >= {MARGIN}; {name}--)"
        if falls
        else f"for (int {name} = {MARGIN}; {name} < {end}; {name}++)"
    )
    return Index(name, MARGIN, MARGIN + trips - 1), head


def generate(case: Case) -> None:
    up, back = case.pick([1, 1, -1]), case.pick([1, 1, -1])
    i, rows = loop(case, "i", case.between(24, 90), up < 0)
    j, columns = loop(case, "j", case.between(24, 90), back < 0)
    layouts = ["static", "flat", "flat", "vla", "rows", "holder"]
    table = Array(case, "unsigned", 2, layouts=layouts)
    other = Array(case, "unsigned", 2, table)
    line = Array(case, "unsigned", 1, layouts=["static", "flat"])
    start = MARGIN - 1 if back > 0 else j.high + 1
    edge = Index(str(start), start, start)
    mirror = Index(f"({j.low + j.high} - j)", j.low, j.high)
    ahead = case.pick([0, 0, 0, 1, 2])

    def above(array: Array) -> str:
        column = j.shifted(back * case.between(-2, ahead))
        return array.at([i.shifted(-up * case.between(1, 2)), column])

    best, where, count = (
        case.variable(stem, "unsigned", "0") for stem in ("best", "where", "count")
    )
    scratch = case.name("t", True)
    case.file_scope.append(f"static unsigned {scratch}[4];")
    case.finish.insert(0, Statement(f"DIGEST (unsigned, {scratch}, 4);"))
    each = "for (int k = 0; k < 4; k++)"
    openers = [
        f"{table.at([i, edge])} = {table.at([i.shifted(-up), edge])} + i;",
        f"left = {line.at([edge])}; {line.at([edge])} = i;",
        f"if (i % 3) left = {other.at([i.shifted(-up), edge])};",
        f"bias = {case.pick([other, other, table]).at([i, case.pick([edge, i])])};",
    ]
    steps = [
        f"h += {above(table)};",
        f"h ^= {above(other)}; {other.at([i, j])} = h >> 3;",
        "h += left; left = h % 1001;",
        f"h += {line.at([j.shifted(back * ahead)])}; {line.at([j])} = h;",
        f"{each} {scratch}[k] = h + k; h += {scratch}[h % 4];",
        f"{each} {scratch}[k] = h ^ k; {each} h = 5 * h + {scratch}[3 - k];",
        "{ unsigned own[3] = { h, i, j }; h += own[h % 3]; }",
        f"if (h % 50 >{case.pick(['', '='])} {best}) {best} = h % 50, {where} = 99 * i + j;",
        f"{count} += h % 7;",
        f"if (h % 5 == 0) {table.at([i.shifted(up), j.shifted(-back * ahead)])} += h;",
    ]
    flaws = [
        f"h += {table.at([i.shifted(-up), mirror])};",
        f"h += {scratch}[0]; {scratch}[0] = h;",
        f"if (j == {j.low + 5}) {each} {scratch}[k] = h; h += {scratch}[1];",
    ]
    chosen = case.random.sample(steps, case.between(1, 4))
    chosen += [case.pick(flaws)] * case.chance(0.15)
    case.body += [
        "#pragma ncx parallel",
        f"{rows} {{ unsigned left = i, bias = 1;",
        *(Statement(opener) for opener in openers if case.chance(0.25)),
        f"{columns} {{",
        f"unsigned h = bias + {above(table)} + 3 * {table.at([i, j.shifted(-back)])};",
        *map(Statement, chosen),
        f"{table.at([i, j])} = scramble (h); }} }}",
    ]
    for array in (table, other, line):
        array.declare()
