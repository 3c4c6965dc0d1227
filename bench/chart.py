"""Draws the ratios in docs/performance.md:  chart.py < PAGE > PAGE.svg"""

import math
import re
import sys
from html import escape

ROW = re.compile(r"\| ([\w/-]+) \| ([^|]+) \| ([\d.]+) \| [\d.]+ \| [\d.]+ \|$", re.MULTILINE)
LEFT, DOUBLING, PITCH, TOP = 310, 70, 20, 40
LEAST = 0.5


def place(ratio: float) -> float:
    return LEFT + DOUBLING * math.log2(max(ratio, LEAST) / LEAST)


def bar(number: int, name: str, other: str, ratio: float) -> str:
    y = TOP + number * PITCH
    colour = "#3b6ea5" if ratio >= 1 else "#d08b3c"
    end, mark = place(ratio), place(1)
    return (
        f'<text x="8" y="{y + 11}">{escape(name)}</text>'
        f'<text x="170" y="{y + 11}" fill="#666">{escape(other)}</text>'
        f'<rect x="{LEFT}" y="{y}" width="{end - LEFT:.0f}" height="14" fill="{colour}"/>'
        f'<path d="M{mark:.0f} {y - 2}v18" stroke="#000"/>'
        f'<text x="{max(end, mark) + 6:.0f}" y="{y + 11}">{ratio:.2f}</text>'
    )


def main() -> None:
    rows = [(n, o, float(r)) for n, o, r in ROW.findall(sys.stdin.read())]
    width = round(place(max(row[2] for row in rows))) + 50
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}"'
        f' height="{TOP + PITCH * len(rows) + 8}" font-family="sans-serif" font-size="12">'
    )
    print('<rect width="100%" height="100%" fill="#fff"/>')
    print(
        '<text x="8" y="22" font-weight="bold">The other program\'s time over NCX\'s,'
        " on two cores, on a log scale. A tick marks equal speed.</text>"
    )
    for number, row in enumerate(rows):
        print(bar(number, *row))
    print("</svg>")


if __name__ == "__main__":
    main()
