#!/bin/bash
# Random programs, from fixed seeds, must print what gcc's builds print, and
# most of their regions must really run in parallel.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

compare() {
  python3 -B "$NCX_SRCDIR/testsuite/generator/main.py" --no-reduce \
    --least-parallel 50 "$@"
}

check threads compare --seed 0 --programs 2
if have_mpi; then
  check ranks compare --seed 7 --target mpi
fi
