"""The tables of equation graphs: "layouts" and "set-up".

"make bench" runs this, with the same environment as bench.py.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from bench import RowError, Run, Side, build, parse_side, run

BASELINE = "first-read"
LAYOUTS = [BASELINE, "source", "p1", "p2", "p3", "p1+p2", "p1+p3", "p2+p3", "p1+p2+p3", "auto"]
MODULE_VARIABLES = 33
SET_UP_SECONDS = 30
SET_UP_BYTES = 50


@dataclass
class Outcome:
    """A run of graph-flat, and what its profile says."""

    run: Run
    variables: int
    set_up_seconds: float
    step_seconds: float
    concentration: float
    kept_bytes: int
    peak_bytes: int


def lay_out(side: Side, program: Path, layout: str, modules: int, steps: int) -> Outcome:
    profile = program.with_suffix(".json")
    env = side.env | {"NCX_LAYOUT": layout, "NCX_PROFILE": str(profile)}
    result = run(replace(side, env=env), program, [str(modules), str(steps)])
    lines = json.loads(profile.read_text())["lines"]
    graph = next((line["graph"] for line in lines if "graph" in line), None)
    if graph is None:
        raise RowError(f"graph-flat was not laid out by {layout}")
    references = sum(phase["references"] for phase in graph["phases"])
    spread = sum(phase["references"] * phase["concentration"] for phase in graph["phases"])
    seconds = sum(line["seconds"] for line in lines if line.get("laid_out"))
    return Outcome(result, graph["variables"], graph["setup_seconds"], seconds / steps,
                   spread / references, graph["bytes"], graph["peak_bytes"])


def print_layouts(side: Side, program: Path, modules: int, steps: int, repeats: int) -> None:
    print(f"\ngraph-flat, {modules * MODULE_VARIABLES} variables, {steps} steps; Kakuda et al."
          f" report 1.24-1.61x for p1+p2+p3 over {BASELINE}")
    print(f"{'NCX_LAYOUT':12}{'set-up':>9}{'a step':>11}{'ratio':>8}{'concentration':>15}")
    baseline = None
    for layout in LAYOUTS:
        best = min((lay_out(side, program, layout, modules, steps) for _ in range(repeats)),
                   key=lambda outcome: outcome.step_seconds)
        baseline = baseline or best
        if best.run.digests != baseline.run.digests:
            raise RowError(f"the output under {layout} differs")
        print(f"{layout:12}{best.set_up_seconds:7.2f} s{1000 * best.step_seconds:8.2f} ms"
              f"{baseline.step_seconds / best.step_seconds:7.2f}x{best.concentration:15.3f}",
              flush=True)


def print_set_up(side: Side, program: Path, variables: int) -> None:
    found = lay_out(side, program, "auto", -(-variables // MODULE_VARIABLES), 2)
    peak = found.peak_bytes / found.variables
    met = found.set_up_seconds < SET_UP_SECONDS and peak < SET_UP_BYTES
    print(f"\ngraph-flat, {found.variables} variables: set up in {found.set_up_seconds:.1f} s and"
          f" {peak:.1f} bytes each, of which {found.kept_bytes / found.variables:.1f} are kept;"
          f" goal {SET_UP_SECONDS} s and {SET_UP_BYTES} bytes {'met' if met else 'MISSED'}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=["layouts", "set-up"])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--modules", type=int, default=91000, help="for layouts")
    parser.add_argument("--steps", type=int, default=120, help="for layouts")
    parser.add_argument("--variables", type=int, default=48_000_000, help="for set-up")
    options = parser.parse_args()
    side = parse_side("ncxcc threads=2", "graph-flat")
    try:
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "flat")
            build(side, program)
            if "layouts" in options.tables:
                print_layouts(side, program, options.modules, options.steps, options.repeats)
            if "set-up" in options.tables:
                print_set_up(side, program, options.variables)
    except RowError as error:
        sys.exit(f"bench: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
