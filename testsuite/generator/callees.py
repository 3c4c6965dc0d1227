"""Loops that call into another file.  Some callees keep state, reach too far, or
read a variable that the loop writes."""

from case import Case, Statement

SIZE = 64


def generate(case: Case) -> None:
    table, scale = case.name("table", True), case.name("scale", True)
    case.other_file.append(f"unsigned {table}[{SIZE + 2}] = {{ 1, 2 }}, {scale} = 3;")
    case.file_scope.append(f"extern unsigned {table}[{SIZE + 2}], {scale};")
    data = case.name("a", True)
    case.file_scope.append(f"static unsigned {data}[{SIZE + 2}];")
    case.setup.append(f"FILL (unsigned, {data}, {SIZE + 2}, 2);")
    case.finish += [f"DIGEST (unsigned, {x}, {SIZE + 2});" for x in (data, table)]

    steps = ["x = x * x + 1;", f"x += {scale};", f"x ^= {table}[x % {SIZE}];", "*p += x;"]
    flaws = [f"x += {scale}++;", "p[1] += x;", "static unsigned own; x += own++;"]
    names = [case.name("f", True) for _ in range(case.between(1, 3))]
    for name in names:
        head = f"unsigned {name} (unsigned x, unsigned *p)"
        body = case.random.sample(steps, 2) + [case.pick(flaws)] * case.chance(0.1)
#The generated file is the third one for the other.
        if case.chance(0.3):
            back = f"unsigned {name}_back (unsigned x)"
            case.functions.append(f"{back} {{ return x + {case.pick([scale, '5'])}; }}")
            body.append(f"extern {back}; x = {name}_back (x);")
        case.file_scope.append(f"extern {head};")
        case.other_file.append(f"{head} {{ {' '.join(body)} return x; }}")

    target = case.pick([data] * 5 + [table])
    places = [f"&{target}[i]", "own"]
    case.body += [
        "#pragma ncx parallel",
        f"for (int i = 0; i < {case.size(SIZE)}; i++) {{ unsigned h = i, own[2] = {{ 1, 2 }};",
        *(Statement(f"h += {name} (h, {case.pick(places)});") for name in names),
        f"{target}[i] += h + own[0] + own[1]; }}",
    ]
