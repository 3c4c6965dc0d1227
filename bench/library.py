"""The tables of <ncx.h>: "sorts" and "traffic".

"make bench" runs this, with the same environment as bench.py.
"""

import argparse
import json
import os
import resource
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from bench import RowError, Run, Side, build, parse_side, run

METHODS = ["merge", "split", "replicate", "sample"]
KEYS = ["random", "sorted", "equal", "skewed"]
MEBIBYTE = 1 << 20
BLOCK = 512  # The unit of getrusage.


def sides(example: str, folder: Path) -> list[tuple[str, Side, Path]]:
    """The example, built for two threads and, if there is MPI, for two ranks."""
    built = []
    for kind in ["threads", "ranks"] if os.environ["MPIEXEC"] else ["threads"]:
        side = parse_side(f"ncxcc {kind}=2", example)
        build(side, folder / kind)
        built.append((f"2 {kind}", side, folder / kind))
    return built


def profiled(side: Side, program: Path, arguments: list[str], settings: dict[str, str],
             entry: str) -> tuple[Run, dict[str, float]]:
    """A run, and the counters of one entry of its profile."""
    profile = program.with_suffix(".json")
    env = side.env | settings | {"NCX_PROFILE": str(profile)}
    result = run(replace(side, env=env), program, arguments)
    lines = json.loads(profile.read_text())["lines"]
    return result, next((line for line in lines if line["file"] == entry), {})


def sort_times(side: Side, program: Path, arguments: list[str], repeats: int) -> list[float]:
    """Each method's best time.  The program itself checks the order."""
    return [min(profiled(side, program, arguments, {"NCX_SORT": method},
                         f"(ncx_sort by {method})")[1]["seconds"] for _ in range(repeats))
            for method in METHODS]


def print_sorts(folder: Path, sizes: list[int], repeats: int) -> None:
    print(f"\n{'ms in ncx_sort':14}{'records':>9} {'keys':8}"
          + "".join(f"{method:>10}" for method in METHODS))
    for label, side, program in sides("sort-records", folder):
        for size in sizes:
            for keys in KEYS:
                times = sort_times(side, program, [str(size), keys], repeats)
                print(f"{label:14}{size:9} {keys:8}"
                      + "".join(f"{1000 * time:10.1f}" for time in times), flush=True)


def traffic(side: Side, program: Path, order: int, memory: str) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock
    result, counts = profiled(side, program, [str(order), "48"], {"NCX_MEMORY": memory},
                              "(mapped files)")
    from_disk = (resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock - before) * BLOCK
    read, written = counts.get("file_bytes_read", 0), counts.get("file_bytes_written", 0)
    verdict = (f"the page cache, not the disk, served {max(0, 1 - from_disk / read):.0%} of reads"
               if read else "the matrix fits in NCX_MEMORY")
    return (f"{result.seconds:7.2f} s" + "".join(
        f"{amount / MEBIBYTE:7.0f} MiB" for amount in (read, written, from_disk)) + f"  {verdict}")


def print_traffic(folder: Path, order: int, memory: str) -> None:
    print(f"\nOut-of-core LU of {8 * order * order / MEBIBYTE:.0f} MiB, NCX_MEMORY={memory}")
    print(f"{'':10}{'time':>9}{'read':>11}{'written':>11}{'from disk':>11}")
    for label, side, program in sides("outofcore-lu", folder):
        print(f"{label:10}{traffic(side, program, order, memory)}", flush=True)
    print("Writes go to the page cache too, which passes only some of them on to the disk.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=["sorts", "traffic"])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--records", type=int, nargs="+", default=[10_000, 100_000, 2_000_000])
    parser.add_argument("--order", type=int, default=3500, help="of the matrix")
    parser.add_argument("--memory", default="16M")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            if "sorts" in options.tables:
                print_sorts(Path(folder), options.records, options.repeats)
            if "traffic" in options.tables:
                print_traffic(Path(folder), options.order, options.memory)
    except RowError as error:
        sys.exit(f"bench: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
