#!/bin/bash
# <ncx.h> without the plugin, its settings, the memory of a sample sort, and
# its tables in "make bench".
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

libraries=$NCX_BUILDDIR/runtime/.libs

cat >plain.cc <<'END'
#include <ncx.h>

int
main ()
{
  const int n = 5000;
  int *a = static_cast<int *> (ncx_map ("numbers", n * sizeof (int)));
  for (int i = 0; i < n; i++)
    a[i] = i * 7 % n;
  ncx_sort (a, n, sizeof *a, [] (const void *x, const void *y) {
    return *static_cast<const int *> (x) - *static_cast<const int *> (y);
  });
  return ncx_unmap (a);
}
END

# from_cxx LIBRARY [LAUNCHER]...
from_cxx() {
  rm -f numbers
  "$NCX_GCC" -Wall -Wextra -Werror -I"$NCX_SRCDIR/runtime/include" plain.cc \
    -fno-exceptions -L"$libraries" -Wl,-rpath,"$libraries" -l"$1" -o "$1"
  "${@:2}" "./$1"
  diff <(seq 0 4999) <(od -An -v -td4 -w4 numbers | tr -d ' ')
}

bad_settings() {
  local value
  for value in lots 0 -1M 1.5G 64MM 99999999999T; do
    NCX_MEMORY=$value refuses "NCX_MEMORY is '$value'.*such as 64M" ./ncx
  done
  NCX_MEMORY=64k ./ncx
  NCX_SORT=quick refuses 'merge, split, replicate, sample' ./ncx
}

# peak_kib RECORDS KEYS: the most that one of four ranks used.
peak_kib() {
  local launcher
  read -ra launcher <<<"$MPIEXEC"
  OMP_NUM_THREADS=1 python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' \
    "${launcher[@]}" -n 4 ./sort "$@"
}

# A share is 8 MiB.  Huge pages round each of the two buffers up.
sample_is_balanced() {
  local idle peak keys
  ncxcc --ncx-target=mpi -O2 "$NCX_SRCDIR/examples/sort-records/sort-records.c" \
    -o sort
  idle=$(peak_kib 1000 random)
  for keys in equal skewed; do
    peak=$(peak_kib 2097152 "$keys")
    ((peak - idle < (3 * 8 + 7) * 1024))
  done
}

tables() {
  MPIEXEC='' MPI_FLAGS='' python3 -B "$NCX_SRCDIR/bench/library.py" sorts \
    traffic --repeats 1 --records 100 --order 200 --memory 128K >table
  grep -E '^2 threads +100 skewed( +[0-9.]+){4}$' table
  grep -E '^2 threads .* MiB  the page cache, not the disk, served' table
}

check 'C++ without the plugin' from_cxx ncx
check 'bad settings' bad_settings
check 'the tables of make bench' tables
if have_mpi; then
  check 'C++ on ranks' from_cxx ncx-mpi on_ranks 2
  check 'a sample sort needs three shares' sample_is_balanced
fi
