"""Lockstep regions, and what they must print.

Each node is a piece of C with a function that interprets it.  A statement's
function takes the processors that reach it and returns those that go on, so
the interpreter is lockstep's definition and knows nothing of loop splitting.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from case import Case

MASK = 0xFFFFFFFF
ROWS, WIDTH, MARGIN = 80, 9, 2
SIZE = ROWS * WIDTH

Processor = dict[str, int]
Group = list[Processor]


@dataclass
class State:
    arrays: dict[str, list[int]]
    shared: dict[str, int]
    broken: Group = field(default_factory=list)
    skipping: Group = field(default_factory=list)


Value = Callable[[State, Processor], int]
Expression = tuple[str, Value]
Statement = tuple[str, Callable[[State, Group], Group]]

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": lambda x, y: (x + y) & MASK,
    "-": lambda x, y: (x - y) & MASK,
    "^": lambda x, y: x ^ y,
    "* 3u +": lambda x, y: (x * 3 + y) & MASK,
}


def in_order(group: Group) -> Group:
    return sorted(group, key=lambda p: p["rank"])


def sequence(parts: list[Statement]) -> Statement:
    def run(state: State, group: Group) -> Group:
        for _, part in parts:
            group = part(state, group)
        return group

    return "{\n" + "\n".join(text for text, _ in parts) + "\n}", run


class Generator:
    """Makes one region.  A regular one has only affine subscripts."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.is_stencil = chance.random() < 0.25
        self.is_flat = not self.is_stencil and chance.random() < 0.5
        self.is_regular = self.is_stencil or chance.random() < 0.4
        self.is_by_row = not self.is_stencil and chance.random() < 0.4
        self.loops = 0

    def subscript(self) -> Expression:
        kind = 1 if self.is_regular else self.chance.random()
        if kind < 0.25:
            text, value = self.expression(1)
            return f"{text} % {SIZE}u", lambda s, p: value(s, p) % SIZE
        down, right = (self.chance.choice([0, 0, 0, 1, -1, 2, -2]) for _ in range(2))
        if self.is_flat:
            return f"i + {right}", lambda s, p: p["i"] + right
        down *= not self.is_by_row
        if self.chance.random() < 0.15:
            return f"(i + {down}) * w + 3", lambda s, p: (p["i"] + down) * WIDTH + 3
        return (
            f"(i + {down}) * w + j + {right}",
            lambda s, p: (p["i"] + down) * WIDTH + p["j"] + right,
        )

    def leaf(self, depth: int) -> Expression:
        kind = self.chance.random()
        if kind < 0.55 and depth >= 0:
            array = self.chance.choice("aab")
            text, index = self.subscript() if depth else ("i", lambda s, p: p["i"])
            return f"{array}[{text}]", lambda s, p: s.arrays[array][index(s, p)]
        if kind < 0.62 and not self.is_regular:
            name = self.chance.choice(["s", "g"])
            return name, lambda s, p: s.shared[name]
        if kind < 0.68:
            return "own[x & 1]", lambda s, p: p[f"own[{p['x'] & 1}]"]
        name = self.chance.choice("xyi")
        return f"(unsigned) {name}", lambda s, p: p[name]

    def expression(self, depth: int) -> Expression:
        if depth <= 1:
            return self.leaf(
                0
                if depth and not self.is_regular and self.chance.random() < 0.5
                else -1
            )
        if depth == 2 or self.chance.random() < 0.3:
            return self.leaf(1)
        (left, first), (right, second) = self.expression(depth - 1), self.expression(
            depth - 1
        )
        name, apply = self.chance.choice(list(OPERATORS.items()))
        return f"({left} {name} {right})", lambda s, p: apply(first(s, p), second(s, p))

    def condition(self) -> Expression:
        kind = self.chance.random()
        if kind < 0.25:
            (left, first), (right, second) = self.condition(), self.condition()
            if kind < 0.12:
                return f"({left} && {right})", lambda s, p: first(s, p) and second(s, p)
            return f"!({left} || {right})", lambda s, p: not (
                first(s, p) or second(s, p)
            )
        text, value = self.expression(2)
        return f"({text} % 7u < 4)", lambda s, p: value(s, p) % 7 < 4

    def store(self) -> Statement:
        array = self.chance.choice("aab")
        (place, index), (text, value) = self.subscript(), self.expression(3)

        def run(state: State, group: Group) -> Group:
            for at, new in [(index(state, p), value(state, p) ^ 5) for p in group]:
                state.arrays[array][at] = new
            return group

        if self.chance.random() < 0.2:
            return f"put (&{array}[{place}], {text});", run
        return f"{array}[{place}] = {text} ^ 5;", run

    def assign(self) -> Statement:
        name = self.chance.choice(["x", "y", "own[0]", "own[1]"])
        text, value = self.expression(3)

        def run(state: State, group: Group) -> Group:
            for p in group:
                p[name] = value(state, p)
            return group

        return f"{name} = {text};", run

    def share(self) -> Statement:
        name, adds = self.chance.choice(["s", "g"]), self.chance.random() < 0.6
        text, value = self.expression(3)

        def run(state: State, group: Group) -> Group:
            for new in [value(state, p) ^ 9 for p in group]:
                state.shared[name] = (state.shared[name] * adds + new) & MASK
            return group

        return f"{name} {'+=' if adds else '='} {text} ^ 9;", run

    def jump(self, can_break: bool) -> Statement:
        breaks = can_break and self.chance.random() < 0.6
        test, holds = self.condition()
        before, prepare = self.store() if self.chance.random() < 0.5 else sequence([])

        def run(state: State, group: Group) -> Group:
            taken = [holds(state, p) for p in group]
            leaving = prepare(state, [p for p, yes in zip(group, taken) if yes])
            (state.broken if breaks else state.skipping).extend(leaving)
            return [p for p, yes in zip(group, taken) if not yes]

        return f"if ({test}) {{ {before} {'break' if breaks else 'continue'}; }}", run

    def branch(self, depth: int, can_break: bool) -> Statement:
        test, holds = self.condition()
        first, then = self.block(depth, can_break, 1)
        second, otherwise = self.block(depth, can_break, 0)

        def run(state: State, group: Group) -> Group:
            taken = [holds(state, p) for p in group]
            return in_order(
                then(state, [p for p, yes in zip(group, taken) if yes])
                + otherwise(state, [p for p, yes in zip(group, taken) if not yes])
            )

        return f"if ({test})\n{first}\nelse\n{second}", run

    def switch(self, depth: int) -> Statement:
        text, value = self.expression(2)
        labels = {"case 0": [0], "case 1 ... 2": [1, 2], "default": [3, 4]}
        arms = [
            (label, self.block(depth, True, 1), self.chance.random() < 0.6)
            for label in self.chance.sample(list(labels), 3)
        ]

        def run(state: State, group: Group) -> Group:
            chosen = [value(state, p) % 5 for p in group]
            outer, state.broken = state.broken, []
            running: Group = []
            for label, (_, arm), breaks in arms:
                joining = [p for p, case in zip(group, chosen) if case in labels[label]]
                running = arm(state, in_order(running + joining))
                if breaks:
                    state.broken, running = state.broken + running, []
            running, state.broken = running + state.broken, outer
            return in_order(running)

        body = "\n".join(
            f"{label}: {arm} {'break;' * breaks}" for label, (arm, _), breaks in arms
        )
        return f"switch ({text} % 5u)\n{{\n{body}\n}}", run

    def loop(self, depth: int) -> Statement:
        self.loops += 1
        counter = f"k{self.loops}"
        (text, value), (body, round_of) = self.expression(2), self.block(depth, True, 1)

        def run(state: State, group: Group) -> Group:
            outer = state.broken, state.skipping
            state.broken = []
            for p in group:
                p[counter] = value(state, p) % 4
            while group:
                state.broken += [p for p in group if not p[counter]]
                group, state.skipping = [p for p in group if p[counter]], []
                for p in group:
                    p[counter] -= 1
                group = round_of(state, group)
                group = in_order(group + state.skipping)
            group = in_order(state.broken)
            state.broken, state.skipping = outer
            return group

        start = f"for (unsigned {counter} = {text} % 4u;"
        if self.chance.random() < 0.3:
            return f"{start};)\n{{ if (!{counter}--) break;\n{body} }}", run
        return f"{start} {counter} > 0; {counter}--)\n{body}", run

    def statement(self, depth: int, can_break: bool) -> Statement:
        kind = self.chance.random() * (1 if depth else 0.7)
        choices: list[tuple[float, Callable[[], Statement]]] = [
            (0.35, self.store),
            (0.52, self.assign),
            (0.6, self.share),
            (0.7, lambda: self.jump(can_break)),
            (0.82, lambda: self.branch(depth - 1, can_break)),
            (0.87, lambda: self.switch(depth - 1)),
            (1, lambda: self.loop(depth - 1)),
        ]
        return next(make for limit, make in choices if kind < limit)()

    def block(self, depth: int, can_break: bool, least: int) -> Statement:
        return sequence(
            [
                self.statement(depth, can_break)
                for _ in range(self.chance.randint(least, 2))
            ]
        )

    def body(self) -> Statement:
        if self.is_stencil:
            return sequence(
                [self.assign(), self.jump(False), self.store()][
                    self.chance.randrange(3) :
                ]
            )
        return sequence(
            [self.block(self.chance.choice([0, 1, 2, 2]), False, 1), self.store()]
        )

    def nest(self) -> tuple[str, Group]:
        last = (SIZE if self.is_flat else ROWS) - MARGIN - 1
        step = self.chance.choice([1, 1, 1, -1, 2])
        rows = (
            range(MARGIN, last + 1, step) if step > 0 else range(last, MARGIN - 1, -1)
        )
        text = (
            f"for (int i = {MARGIN}; i <= n; i += {step})"
            if step > 0
            else f"for (int i = n; i >= {MARGIN}; i--)"
        )
        text = text.replace(
            " n;", f" n * {WIDTH if self.is_flat else 1} - {MARGIN + 1};"
        )
        if self.is_flat:
            return text, [{"i": i, "j": 0} for i in rows]
        ragged = self.chance.random() < 0.2
        text += f"\nfor (int j = {MARGIN}; j < w - {MARGIN}{' - i % 6' * ragged}; j++)"
        return text, [
            {"i": i, "j": j}
            for i in rows
            for j in range(MARGIN, WIDTH - MARGIN - i % 6 * ragged)
        ]


def checksum(state: State) -> int:
    total = state.shared["s"] ^ state.shared["g"] * 7
    for value in state.arrays["a"] + state.arrays["b"]:
        total = (total * 31 + value) & MASK
    return total


def region(chance: random.Random, number: int) -> tuple[str, list[int]]:
    """A function, and its checksums on two arrays and on one given twice."""
    generator = Generator(chance)
    loops, processors = generator.nest()
    body, run = generator.body()
    sums = []
    for is_aliased in (False, True):
        a, b = (
            [(k * 2654435761 + seed & MASK) >> 3 for k in range(SIZE)]
            for seed in (1, 99)
        )
        state = State({"a": a, "b": a if is_aliased else b}, {"s": 3, "g": 4})
        run(
            state,
            [
                p | {"rank": rank, "x": p["i"], "y": 1, "own[0]": 6, "own[1]": p["i"]}
                for rank, p in enumerate(processors)
            ],
        )
        sums.append(checksum(state))
    return (
        f"OPAQUE unsigned\nregion{number} (unsigned *a, unsigned *b, int n, int w)\n{{\n"
        f"unsigned s = 3;\n#pragma ncx lockstep\n{loops}\n"
        f"{{\nunsigned x = i, y = 1, own[2] = {{ 6, i }};\n{body}\n}}\nreturn s;\n}}\n",
        sums,
    )


def generate(case: Case) -> None:
    """Plain C would compute something else, so gcc's build is told the sums."""
    text, sums = region(case.random, case.seed)
    case.functions += ["#ifdef __NCX__", text, "#endif"]
    kind = case.pick(["", "", "block", "block", "cyclic", "cyclic(3)"])
    field = f"#pragma ncx field(a[:{ROWS}][:{WIDTH}], other[:{ROWS}][:{WIDTH}]) distribute({kind}, *)"
    case.body = f"""#ifdef __NCX__
unsigned *a = malloc ({SIZE} * sizeof *a), *other = malloc ({SIZE} * sizeof *a);
{field if kind else ""}
for (int is_aliased = 0; is_aliased < 2; is_aliased++) {{
unsigned *b = is_aliased ? a : other;
for (unsigned k = 0; k < {SIZE}; k++)
a[k] = (k * 2654435761u + 1) >> 3, other[k] = (k * 2654435761u + 99) >> 3;
g = 4;
unsigned total = region{case.seed} (a, b, {ROWS}, {WIDTH});
total ^= g * 7;
for (int k = 0; k < 2 * {SIZE}; k++)
total = total * 31 + (k < {SIZE} ? a[k] : b[k - {SIZE}]);
see (total);
}}
free (a), free (other);
#else
see ({sums[0]}u), see ({sums[1]}u);
#endif""".splitlines()
