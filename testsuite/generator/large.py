"""Print a program that is large in one way, to see how compile time grows.

Usage: large.py SHAPE SIZE
"""

import sys
from typing import Callable

EACH = "for (int i = 1; i < n - 1; i++)"


def region(directive: str, head: str, line: Callable[[int], str], size: int) -> str:
    body = "\n".join(map(line, range(size)))
    return f"#pragma ncx {directive}\n{head} {{\n{body}\n}}"


def deep(size: int) -> str:
    loops = [
        f"for (int i{k} = 0; i{k} < {'n' if k == 0 else 1}; i{k}++)"
        for k in range(size)
    ]
    at = " + ".join(f"i{k}" for k in range(size))
    return f"#pragma ncx parallel\n{' '.join(loops)} a[i0] += b[{at}];"


SHAPES: dict[str, Callable[[int], str]] = {
    "statements": lambda size: region(
        "parallel", EACH, lambda k: f"a[i] = a[i] / 2 + b[i + {k}];", size
    ),
    "stores": lambda size: region(
        "parallel", EACH, lambda k: f"a[i * {size} + {k}] = b[i] + {k};", size
    ),
    "branches": lambda size: region(
        "parallel", EACH, lambda k: f"if (b[i] > {k}) a[i] += {k};", size
    ),
    "planes": lambda size: region(
        "parallel", EACH, lambda k: f"a[{k} * n + i] = b[{k} * n + i] + 1;", size
    ),
    "model": lambda size: region(
        "parallel",
        EACH,
        lambda k: f"a[i * {size} + {k}] += b[i * {size} + {k * 7 % size}] * {k};",
        size,
    ),
    "nests": lambda size: region(
        "parallel",
        "for (int t = 0; t < 3; t++)",
        lambda k: f"{EACH} {'ab'[k % 2]}[i] = {'ba'[k % 2]}[i - 1] / 2 + {k};",
        size,
    ),
    "regions": lambda size: "\n".join(
        region("parallel", EACH, lambda _: f"a[i] += b[i] + {k};", 1)
        for k in range(size)
    ),
    "depth": deep,
    "lockstep": lambda size: region(
        "lockstep", EACH, lambda k: f"a[i] = a[i - 1] / 2 + {k};", size
    ),
    "graph": lambda size: region(
        "graph",
        f"for (int t = 0; t < 3; t++) {EACH}",
        lambda k: f"a[to[i + {k}]] += b[to[i]] * {k};",
        size,
    ),
    "unordered": lambda size: region(
        "graph unordered",
        f"for (int t = 0; t < 3; t++) {EACH}",
        lambda k: f"a[i * {size + 1} + {k + 1}] = a[i * {size + 1} + {k}] + b[i];",
        size,
    ),
    "speculate": lambda size: region(
        "speculate", EACH, lambda k: f"a[to[i]] += work (b[i] + {k});", size
    ),
    "tasks": lambda size: region(
        "tasks", "", lambda k: f"a[{k}] = work (b[{k}]);", size
    ),
}


def main() -> None:
    shape, size = sys.argv[1], int(sys.argv[2])
    print(
        f"""#include <stdio.h>
enum {{ N = 40, ALL = N * {size + 2} }};
static double x[ALL], y[ALL];
static int to[ALL];
static double work (double v) {{ for (int q = 0; q < 300; q++) v = v / 2 + q; return v; }}
void run (double *a, double *b, int n) {{
{SHAPES[shape](size)}
}}
int main (void) {{
for (int k = 0; k < ALL; k++) y[k] = k % 13, to[k] = k * 7 % N;
run (x, y, N);
for (int k = 0; k < ALL; k++) printf ("%a\\n", x[k]);
}}"""
    )


if __name__ == "__main__":
    main()
