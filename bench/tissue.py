"""The table "phml": a tissue of heart cells, from its PHML file to its steps.

"make bench" runs this, with the same environment as bench.py.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from bench import BENCH, RowError, Run, Side, build, parse_side, run
from layouts import BASELINE, LAYOUTS

CELLS = ["beeler-reuter", "aliev-panfilov"]
STEP = 0.01


def steps(count: int) -> list[str]:
    return ["--length", str(count * STEP), "--every", "100", "--record", "cell#7/membrane/V"]


def write_model(folder: Path, cell: str, variables: float) -> Path:
    model = folder / "tissue.phml"
    with model.open("wb") as file:
        subprocess.run([sys.executable, "-B", BENCH.parent / "examples/phml/heart.py",
                        str(variables), "--cell", cell], stdout=file, check=True)
    return model


def compile_as(way: str, source: Path) -> tuple[Side, Path]:
    side = replace(parse_side(way, "phml"), sources=[source])
    program = source.with_name(way.replace(" ", "-"))
    build(side, program)
    return side, program


def best(side: Side, program: Path, arguments: list[str], repeats: int) -> Run:
    return min((run(side, program, arguments) for _ in range(repeats)),
               key=lambda each: each.seconds)


def print_set_up(folder: Path, variables: float) -> None:
    """From the file to the end of the second step on a layout."""
    model = write_model(folder, CELLS[0], variables)
    program = folder / "tissue"
    side = Side("ncxcc", [], env={"OMP_NUM_THREADS": "2", "NCX_LAYOUT": "auto"})
    compiling = run(side, Path(os.environ["NCXCC"]),
                    ["-O3", "-march=native", str(model), "-o", str(program)])
    starting = run(side, program, steps(3))
    print(f"{variables:10.0e}{model.stat().st_size / 2**20:8.0f} MiB"
          + "".join(f"{each.seconds:8.2f} s{each.mebibytes:6.0f} MiB"
                    for each in (compiling, starting)), flush=True)


def print_speeds(folder: Path, cell: str, count: int, repeats: int) -> None:
    source = folder / "tissue.c"
    with source.open("wb") as file:
        subprocess.run([Path(os.environ["NCXCC"]).with_name("ncx-phml"),
                        write_model(folder, cell, 1e6)], stdout=file, check=True)
    print(f"\n{cell}, 1e6 variables, {count} steps")
    plain = best(*compile_as("gcc", source), steps(count), repeats)
    print(f"{'gcc':22}{plain.seconds:7.2f} s")
    for way in ["ncxcc threads=2"] + ["ncxcc ranks=2"] * bool(os.environ["MPIEXEC"]):
        ours = best(*compile_as(way, source), steps(count), repeats)
        if ours.digests != plain.digests:
            raise RowError(f"the output of {way} differs")
        print(f"{way:22}{ours.seconds:7.2f} s{plain.seconds / ours.seconds:7.2f}x", flush=True)

    side, program = compile_as("ncxcc threads=2", source)
    profile, seconds = folder / "profile.json", {}
    for layout in LAYOUTS:
        env = side.env | {"NCX_LAYOUT": layout, "NCX_PROFILE": str(profile)}
        run(replace(side, env=env), program, steps(200))
        lines = json.loads(profile.read_text())["lines"]
        seconds[layout] = sum(line["seconds"] for line in lines if line.get("laid_out"))
    print(f"steps over {BASELINE}: "
          + ", ".join(f"{name} {seconds[BASELINE] / each:.2f}x" for name, each in seconds.items()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--variables", type=float, nargs="*", default=[1e6, 1e7, 4.8e7])
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            print(f"\n{'variables':>10}{'PHML':>12}{'ncxcc':>20}{'start and layout':>20}")
            for variables in options.variables:
                print_set_up(Path(folder), variables)
            print_speeds(Path(folder), CELLS[0], 1000, options.repeats)
            print_speeds(Path(folder), CELLS[1], 4000, options.repeats)
    except RowError as error:
        sys.exit(f"bench: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
