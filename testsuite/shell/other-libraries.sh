#!/bin/bash
# Libraries and other languages do their I/O once under MPI, with no directive;
# and where ranks cannot share a call, rank 0 goes on alone.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
have_mpi || exit 77

support=$NCX_SRCDIR/testsuite/shell/support/libraries
ncxcc --ncx-target=mpi -O2 -c "$support/main.c" -o ranks.o
"$NCX_GCC" -O2 -c "$support/main.c" -o plain.o

# build SOURCE LIBRARY...
build() {
  "$NCX_GCC" -w -c "$support/$1" -o library.o
  "$NCX_GCC" plain.o library.o "${@:2}" -o plain
  ncxcc --ncx-target=mpi ranks.o library.o "${@:2}" -o ranks
}

# Three ranks print what one process does, and write the same file `data'.
runs_alike() {
  rm -rf one three
  mkdir one three
  (cd one && ../plain <<<42 >output)
  (cd three && on_ranks 3 ../ranks <<<42 2>../notes | cat >output)
  cat notes
  diff <(sort one/output) <(sort three/output)
  [[ ! -e one/data ]] || cmp one/data three/data
}

stays_together() {
  build "$@"
  runs_alike
  lacks '^ncx:' notes
}
check zlib stays_together zlib.c -lz
check SQLite stays_together sqlite3.c -lsqlite3
check 'NetCDF and HDF5' stays_together netcdf.c -lnetcdf
check C++ stays_together iostreams.cc -lstdc++
check Fortran stays_together units.f90 -lgfortran

# goes_alone WAY REASON
goes_alone() {
  WAY=$1 runs_alike
  grep "^ncx: note: rank 0 goes on alone.*$2" notes
}
build alone.c -pthread
check 'a thread that reads' goes_alone thread thread
check 'a socket' goes_alone socket socketpair
check 'writing to a mapped file' goes_alone mapped-file 'has mapped'
check 'memory shared with a child' goes_alone shared-memory 'shared mapping'
check exec goes_alone exec exec
