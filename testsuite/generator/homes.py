"""Time loops whose nests go through matrices in different directions, so that
homes move on ranks.  The matrices may be flat or have row pointers of any
spacing, and other code changes those now and then."""

from case import Case, Statement

PARALLEL = '_Pragma ("ncx parallel")'
NAMES = "abc"


def rows_of(case: Case, name: str, n: int) -> None:
    """Declare NAME as a table of N pointers to rows of N elements."""
    size = f"{n} * sizeof (unsigned long)"
    each = f"for (int i = 0; i < {n}; i++)"
    if case.chance(0.2):
        case.setup.append(f"unsigned long *{name}[{n}];")
    else:
        case.setup.append(f"unsigned long **{name} = {case.allocate(name, n)};")
    layout = case.pick(["even", "even", "falling", "shuffled", "ragged", "block"])
    if layout == "block":
        block = case.name("block")
        case.setup += [
            f"unsigned long *{block} = {case.allocate(block, n * n)};",
            f"{PARALLEL * case.chance(0.5)} {each} {name}[i] = {block} + i * {n};",
        ]
        return
    place = {"falling": f"{n - 1} - i", "shuffled": f"i * 7 % {n}"}.get(layout, "i")
    spare = " + i % 3 * 40" * (layout == "ragged")
    case.setup.append(f"{each} {name}[{place}] = malloc ({size}{spare});")
    case.finish.insert(0, f"{each} free ({name}[i]);")


def matrix(case: Case, n: int, has_rows: bool) -> str:
    name = case.name("m", True)
    if has_rows:
        rows_of(case, name, n)
    elif case.chance(0.4):
        case.file_scope.append(f"static unsigned long {name}[{n}][{n}];")
    else:
        case.setup.append(f"unsigned long (*{name})[{n}] = {case.allocate(name, n)};")
    if not has_rows and case.chance(0.4):
        case.setup.append(Statement(f"#pragma ncx field({name}[:{n}][:{n}])"))
    each = f"for (int i = 0; i < {n}; i++)"
    case.setup.append(
        f"{PARALLEL * case.chance(0.6)} {each} for (int j = 0; j < {n}; j++)"
        f" {name}[i][j] = scramble (i * {n} + j);"
    )
    case.finish.insert(0, Statement(f"{each} DIGEST (unsigned long, {name}[i], {n});"))
    return name


def nest(case: Case) -> str:
    a, b, c = case.random.sample(NAMES, 3)
    rows, columns = "for (int i = 0; i < n; i++)", "for (int j = 0; j < n; j++)"
    inner = "for (int i = 1; i < n - 1; i++)"
    tile = "for (int {0} = {1}; {0} < MIN ({1} + 5, n); {0}++)"
    body = case.pick(
        [
            f"{rows} {columns} {a}[i][j] = {b}[j][i] + t;",
            f"{rows} {columns} {{ {a}[j][i] ^= {b}[i][j]; {b}[i][j] *= 3; }}",
            f"{rows} {columns} {{ {a}[j][i] = i - j; {b}[i][j] = {c}[i][j] + 1; }}",
            f"{columns} {inner} {a}[i][j] = {a}[i][j] * 3 + {a}[i - 1][j];",
            f"{rows} for (int j = 1; j < n; j++) {a}[i][j] += {a}[i][j - 1] / 3;",
            f"{columns} {{ unsigned long s = t; {rows} {a}[i][j] = s = s * 5 + {b}[i][j]; }}",
            f"{columns} {{ {rows} {a}[i][j] = {b}[i][j] + t;"
            f" {inner} {c}[i][j] = {a}[i + 1][j] - {a}[i - 1][j]; }}",
            f"{columns} {{ {inner} {c}[i][j] = {a}[i + 1][j]; {rows} {a}[i][j] = i + t; }}",
            f"{rows} {columns} for (int k = 0; k < n; k += 9)"
            f" {a}[j][i] += {b}[i][k] * {c}[k][j];",
            f"{inner} {columns} {a}[i][j] = {b}[i - 1][j] + 3 * {b}[i + 1][j];",
            f"{rows} {columns} {a}[i][j] = (i ? {b}[i - 1][j] : 1) ^ {b}[(i + 1) % n][j];",
            f"{inner} for (int j = 1 + (i + t) % 2; j < n - 1; j += 2)"
            f" {a}[i][j] = {a}[i - 1][j] + {a}[i + 1][j] * {a}[i][j - 1];",
            f"{rows} {columns} if ({b}[j][i] % 3 == 0) {a}[i][j] = t + j;",
            f"{rows} for (int j = 0; j <= i; j++) {a}[j][i] = {b}[i][j] / 2;",
            f"{columns} {{ {a}[0][j] = {a}[n - 2][j]; {a}[n - 1][j] = {a}[1][j]; }}",
            f"{rows} {columns} {a}[order[i]][j] = {b}[i][j] - t;",
            f"{rows} {columns} {a}[j][order[i]] = {a}[j][order[i]] / 3 + i;",
            f"{rows} {columns} {a}[i][j] = {a}[i][j] * 3 + {a}[t * 3][j];",
            f"for (int k = 0; k < (n + 4) / 5 * ((n + 4) / 5); k++) {{ int w = (n + 4) / 5;"
            f" {tile.format('i', 'k / w * 5')} {tile.format('j', 'k % w * 5')}"
            f" {a}[i][j] = {a}[i][j] * 7 + {b}[j][i]; }}",
        ]
    )
    if case.chance(0.08):
        trusted = '_Pragma ("ncx parallel independent")'
        return f"{trusted} {rows} if ((i ^ i >> 1) < n) {a}[t][i ^ i >> 1] = {b}[i][1];"
    return f"{PARALLEL} {body}"


def change(case: Case, n: int, has_rows: bool) -> str:
    a, b = case.random.sample(NAMES, 2)
    i, j = case.between(0, n - 1), case.between(0, n - 1)
    changes = [
        f"{a}[{i}][{j}] += {b}[{j}][{i}];",
        f"memcpy ({a}[{i}], {b}[{j}], n * sizeof **{a});",
        f"for (int j = 1; j < n; j++) {a}[{i}][j] = {b}[{j}][j - 1] + j;",
        f"for (int j = 0; j < n - 3; j++) {a}[{i}][j] = {a}[{i}][j + 3];",
        f"for (int i = n - 1; i > 0; i--) {a}[i][{j}] = {a}[i - 1][{i}] + t;",
        f"for (int i = 0; i < n; i++) see ({a}[i][{j}]);",
        f"{{ int old = order[{i}]; order[{i}] = order[{j}]; order[{j}] = old; }}",
    ]
    swap = f"{{ void *old = {a}[{i}]; {a}[{i}] = {a}[{j}]; {a}[{j}] = old; }}"
    return case.pick(changes + [swap] * 2 * has_rows)


def generate(case: Case) -> None:
    n, has_rows = case.pick([19, 32, 64, 130, 200]), case.chance(0.6)
    step, order = case.name("step", True), case.name("order")
    arguments = [matrix(case, n, has_rows) for _ in NAMES]
    case.setup += [
        f"int *{order} = {case.allocate(order, max(n, 300))};",
        f"for (int i = 0; i < {n}; i++) {order}[i] = i * 3 % {n};",
    ]
    body = [nest(case) for _ in range(case.between(2, 5))]
    for _ in range(case.between(0, 2)):
        body.append(f"if (t == {case.between(1, 3)}) {change(case, n, has_rows)}")
    case.random.shuffle(body)
    parameters = [
        f"unsigned long {f'**{name}' if has_rows else f'(*{name})[{n}]'}"
        for name in NAMES
    ]
    case.functions += [
        f"{case.pick(['OPAQUE', 'static'])} void {step}",
        f"(int n, int *order, {', '.join(parameters)}) {{ for (int t = 0; t < 6; t++) {{",
        *map(Statement, body),
        "} }",
    ]
    case.body.append(f"{step} ({case.size(n)}, {order}, {', '.join(arguments)});")
