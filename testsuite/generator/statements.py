"""The statements of a loop's body, each on one line."""

from arrays import Array
from case import REAL, SIGNED, UNSIGNED, Index, Statement, literal
from expressions import Scope, any_subscript


def carried(scope: Scope, ctype: str, start: str) -> str:
    place = scope.case.variable("s", ctype, start, scope.case.chance(0.9))
    scope.carried.append((ctype, place))
    return place


def store(scope: Scope) -> str:
    ctype = scope.target.ctype
    operator = scope.case.pick(["=", "=", "+=" if ctype in REAL + UNSIGNED else "^="])
    return f"{scope.own_element()} {operator} {scope.value(ctype)};"


def recurrence(scope: Scope) -> str:
    """One element from another a short way off, which a step may jump over."""
    case, target = scope.case, scope.target
    home = (scope.home + [literal(0)] * 2)[: target.rank]
    to, source = (
        target.at([s.plus(literal(case.pick([0, 0, 1, 1, 2]))) for s in home])
        for _ in range(2)
    )
    return f"{to} = {source} / 2 + ({target.ctype}) ({scope.whole(0)} % 64);"


def stencil(scope: Scope) -> str:
    """Every bit of the neighbours matters, so a short halo shows."""
    case, target, source = scope.case, scope.target, scope.sources[0]

    def near(array: Array, offsets: list[int]) -> str:
        indices = (scope.indices + [literal(0)] * 2)[: array.rank]
        return array.at([i.plus(literal(case.pick(offsets))) for i in indices])

    terms = " + ".join(f"{near(source, [0, 1, 2, 3])} / {k}" for k in (3, 4, 5))
    return f"{near(target, [1])} = {terms} + 9;"


def last_value(scope: Scope) -> str:
    ctype = scope.case.pick(SIGNED + UNSIGNED + REAL)
    value = scope.value(ctype)
    place = carried(scope, ctype, "3")
    scope.values.append((ctype, place))
    return f"{place} = {value}; {store(scope)}"


def integer_reduction(scope: Scope) -> str:
    case = scope.case
    ctype = case.pick(SIGNED + UNSIGNED)
    x, small = scope.whole(), scope.small()
    s = carried(scope, ctype, case.pick(["0", "5", "-1"]))
    forms = [
        f"{s} += {small};",
        f"{s} -= {small};",
        f"{s}++;",
        f"{s} = {small} + {s} + 1;",
        f"{s} = {small} - {s};",
    ]
    if ctype in UNSIGNED or case.chance(0.3):
        forms = [
            f"{s} += {x} % 99;",
            f"{s} ^= {x};",
            f"{s} |= {x} & 0x55;",
            f"{s} &= {x} | 0x3c;",
            f"{s} *= {x} | 1ul;",
        ]
    text = case.pick(forms)
    return (
        f"{text} {s} {case.pick(['+= 2u', '^= 9', '= 1', '/= 2'])};"
        if scope.is_risky()
        else text
    )


def real_sum(scope: Scope) -> str:
    """The terms are whole numbers, so the order does not show."""
    case, term = scope.case, scope.small()
    s = carried(scope, case.pick(REAL), "2")
    if not scope.is_risky():
        scope.clauses.append(f"reduction(+: {s})")
    return case.pick([f"{s} += {term};", f"{s} -= {term};", f"{s} = {term} + {s};"])


def extremum(scope: Scope) -> str:
    case = scope.case
    ctype = case.pick(REAL * 3 + SIGNED + UNSIGNED)
    xtype = (
        case.pick(REAL if ctype in REAL else SIGNED + UNSIGNED)
        if case.chance(0.2)
        else ctype
    )
    x, op = case.name("x"), case.pick(["<", ">", "<=", ">="])
    text = f"{xtype} {x} = {scope.value(xtype)};"
    m = carried(
        scope,
        ctype,
        case.pick(["0", "4", "-1"] + ["NAN", "-0.0", "INFINITY"] * (ctype in REAL)),
    )
    at = carried(scope, "long", "-1")
    record = f"{m} = {x}; {at} = {case.pick(scope.indices)};"
    forms = [
        f"if ({x} {op} {m}) {m} = {x};",
        f"if ({x} {op} {m}) {{ {record} }}",
        f"if ({m} {op} {x}) {{ {record} }}",
        f"if (!({x} {op} {m})) {{ {record} }}",
        f"if ({at} < 0 || {x} {op} {m}) {{ {record} }}",
        f"if ({x} {op} {m} && {x} != 2) {{ {record} }}",
        f"if ({x} {op} {m}) {m} = {x}; else {at} = {scope.indices[0]};",
        f"{m} = {m} {op} {x} ? {m} : {x};",
        f"{m} = {x} {op} {m} ? {x} : {m};",
    ]
    if ctype in REAL:
        forms.append(f"{m} = {case.pick(['fmin', 'fmax'])} ({m}, fabs ({x}) + 1);")
        forms.append(f"{m} = {case.pick(['fmin', 'fmax'])} ({m}, (({x}) - 9.0) * 0.0);")
    return f"{{ {text} {case.pick(forms)} }}"


def flag(scope: Scope) -> str:
    case, test = scope.case, scope.condition()
    f = carried(scope, case.pick(["int", "_Bool", "char"]), case.pick("012"))
    forms = [
        f"if ({test}) {f} = 1;",
        f"{f} = {f} && ({test});",
        f"{f} = ({test}) || {f};",
        f"{f} |= !({test});",
    ]
    forms += [
        f"if (!{f} && ({test})) {f} = 1;",
        f"if ({test}) {f} = {case.pick(scope.indices)};",
    ]
    return f"if ({test}) {f} = !{f};" if scope.is_risky() else case.pick(forms)


def array_sum(scope: Scope) -> str:
    case, n = scope.case, scope.case.between(1, 6)
    name, ctype = case.name("sums"), case.pick(REAL)
    case.setup.append(f"{ctype} {name}[{n}] = {{ 1 }};")
    case.finish.insert(0, Statement(f"DIGEST ({ctype}, {name}, {n});"))
    scope.clauses.append(f"reduction(+: {name}[:{n}])")
    slot = case.pick([f"{scope.whole(0)} % {n}", f"{scope.indices[-1]} % {n}", "0"])
    scope.carried.append((ctype, f"{name}[0]"))
    return f"{name}[{slot}] {case.pick('+-')}= {scope.small()};"


def through_alias(scope: Scope) -> str:
    """A scalar that is really an element of one of the arrays."""
    case = scope.case
    array, p = case.pick([scope.target, *scope.sources]), case.name("p")
    element = array.at([literal(case.between(0, 9)) for _ in range(array.rank)])
    case.late_setup.append(f"{array.ctype} *{p} = hide (&{element});")
    if case.chance(0.5):
        return f"{scope.own_element()} = *{p} > 1;"
    return f"*{p} {case.pick(['=', '=' if array.ctype in REAL else '^='])} {scope.value(array.ctype)};"


def compaction(scope: Scope) -> str:
    """A subscript that counts the iterations so far, or only some of them."""
    case = scope.case
    name, k = case.name("out", True), carried(
        scope, case.pick(["int", "unsigned", "long"]), "0"
    )
    case.file_scope.append(f"static unsigned {name}[1 << 19];")
    case.finish.insert(0, Statement(f"DIGEST (unsigned, {name}, 3000);"))
    guard = f"if ({scope.condition()}) " if scope.is_risky() else ""
    return f"{guard}{name}[{k}++] = {scope.whole()};"


def private_array(scope: Scope, ctype: str) -> Array:
    array = Array(scope.case, ctype, 1)
    scope.extras.append(array)
    return array


def histogram(scope: Scope) -> str:
    case = scope.case
    array, bins = private_array(
        scope, case.pick(UNSIGNED + ["int", "long"])
    ), case.invariant(case.between(1, 9))
    slot = array.at([Index(f"({scope.whole()} % {bins})", 0, bins.high - 1)])
    if scope.is_risky():
        scope.carried.append((array.ctype, array.at([literal(0)])))
    return slot + case.pick(
        ["++;", f" += {scope.small()};", f" |= {scope.whole()} & 255;", " = 1;"]
    )


def scratch(scope: Scope) -> str:
    case, ctype = scope.case, scope.target.ctype
    array, n, q = (
        private_array(scope, ctype),
        case.invariant(case.between(1, 6)),
        case.name("q"),
    )
    inner = Index(q, 0, n.high - 1)
    guard = f"if ({scope.condition()}) " if scope.is_risky() else ""
    fill = f"for (int {q} = 0; {q} < {n}; {q}++) {guard}{array.at([inner])} = {scope.value(ctype)} / ({q} + 1);"
    if array.layout != "struct" and case.chance(0.3):
        fill = f"memset (&{array.at([literal(0)])}, 0, {n} * sizeof ({ctype})); {array.at([literal(0)])} = {scope.value(ctype)};"
    read = any_subscript(case, inner) if scope.is_risky() else inner
    array.at([inner])
    use = f"{scope.own_element()} {'+=' if ctype in REAL else '^='} {array.at([read])};"
    return f"{fill} for (int {q} = 0; {q} < {n}; {q}++) {use}"


def inner_while(scope: Scope) -> str:
    v, c = scope.case.name("v"), scope.case.name("c")
    loop = f"while ({v} > 1) {{ if (++{c} > 6) break; {v} = {v} & 1 ? 3 * {v} + 1 : {v} / 2; }}"
    return f"{{ unsigned {v} = {scope.whole()}, {c} = 0; {loop} {scope.own_element()} = {c}; }}"


def helper(scope: Scope) -> str:
    case, ctype = scope.case, scope.target.ctype
    f, t, value = case.name("f", True), case.name("t"), scope.value(ctype)
    storage, kind = case.pick(["static", "static inline", ""]), case.between(0, 3)
    if kind == 0:
        case.file_scope.append(
            f"{storage} void {f} ({ctype} *out, {ctype} x) {{ if (x > 2) *out = x / 2; }}"
        )
        return f"{f} (&{scope.own_element()}, {value});"
    if kind == 1:
        case.file_scope.append(
            f"{storage} void {f} ({ctype} *out, {ctype} x) {{ *out = x / 3; }}"
        )
        place = carried(scope, ctype, "1")
        return f"{f} (&{place}, {value}); {scope.own_element()} = {place};"
    if kind == 2:
        case.file_scope.append(f"struct {f} {{ {ctype} x; int k[2]; }};")
        case.file_scope.append(
            f"{storage} struct {f} {f} (struct {f} v) {{ v.k[v.x > 1]++; v.x /= 2; return v; }}"
        )
        text = f"struct {f} {t} = {{ {value} }}; {t} = {f} ({t});"
        return f"{{ {text} {scope.own_element()} = {t}.k[1] ? {t}.x : 7; }}"
    total = case.name("total", True)
    case.file_scope.append(
        f"unsigned {total}; {storage} void {f} (unsigned x) {{ {total} += x; }}"
    )
    case.finish.insert(0, Statement(f"see ({total});"))
    return f"{f} ({scope.whole()});"


def large_frame(scope: Scope) -> str:
    """An array that fits the stack only once, in the body or in a callee."""
    case, count = scope.case, 1200000
    if case.has_large_frame:
        return store(scope)
    case.has_large_frame = True
    f, slot = case.name("f", True), f"work[x % {count}]"
    use = f"unsigned work[{count}]; work[7] = 3; {slot} = x / 2; x = {slot} + work[7];"
    if case.chance(0.5):
        case.file_scope.append(f"static unsigned {f} (unsigned x) {{ {use} return x; }}")
        use = f"x = {f} (x);"
    return f"{{ unsigned x = {scope.whole()}; {use} {scope.own_element()} = x % 64; }}"


def bulk(scope: Scope) -> str:
    case, size = scope.case, f"sizeof ({scope.target.ctype})"
    if case.chance(0.5):
        return f"memset (&{scope.own_element()}, 0, {case.invariant(2 if scope.is_risky() else 1)} * {size});"
    t = case.name("t")
    return f"{{ {scope.target.ctype} {t} = {scope.value(scope.target.ctype)}; memcpy (&{scope.own_element()}, &{t}, {size}); }}"


def branch(scope: Scope) -> str:
    test = scope.condition()
    otherwise = f" else {{ {guarded(scope)} }}" if scope.case.chance(0.4) else ""
    return f"if ({test}) {{ {guarded(scope)} }}{otherwise}"


def switch(scope: Scope) -> str:
    first = f"case 0: {{ {guarded(scope)} }} {scope.case.pick(['break;', ''])}"
    return f"switch ({scope.whole()} % 5) {{ {first} case 2 ... 3: {store(scope)} break; default:; }}"


def jump(scope: Scope) -> str:
    if scope.is_risky():
        return f"if ({scope.condition()}) {scope.case.pick(['break', 'goto done'])};"
    return f"if ({scope.condition()}) continue;" if scope.may_continue else store(scope)


def guarded(scope: Scope) -> str:
    """A statement whose results later ones do not count on."""
    known = len(scope.values)
    text = statement(scope)
    if not scope.is_risky():
        del scope.values[known:]
    return text


def statement(scope: Scope) -> str:
    kinds = [store] * 4 + [last_value, integer_reduction, extremum, branch] * 2
    kinds += [
        real_sum,
        flag,
        histogram,
        scratch,
        inner_while,
        helper,
        bulk,
        switch,
        jump,
    ]
    kinds += [scope.case.pick([array_sum, through_alias, compaction, large_frame])]
    return scope.case.pick(kinds)(scope)
