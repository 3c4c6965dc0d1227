#!/bin/bash
# "make bench" on tiny rows: what it reports, never how fast anything is.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >rows <<'END'
good/time   | jacobi 20 3 | ncxcc threads=2 | gcc -fopenmp jacobi_omp.c | 0
good/memory | jacobi 20 3 | ncxcc           | gcc                       | 0 MiB
good/ranks  | jacobi 20 3 | ncxcc ranks=2   | gcc jacobi_mpi.c ranks=2  | 0
wrong       | jacobi 20 3 | ncxcc           | gcc sieve_omp.c -fopenmp  | 0
END

bench() {
  make -s -C "$NCX_BUILDDIR" -o all bench ROWS="$PWD/rows" REPEATS=1 ONLY="$1"
}

good_rows() {
  bench good >table
  grep -E '^good/time .* s .* s .*x met +jacobi_omp.c$' table
  grep -E '^good/memory .* MiB MISSED gcc$' table
  grep -E '^good/ranks .*(met +jacobi_mpi.c|without MPI)$' table
  lacks wrong table
}

check 'times and memory' good_rows
check 'differing outputs' refuses 'the outputs differ' bench wrong
check 'no such row' refuses 'nothing to measure' bench absent
