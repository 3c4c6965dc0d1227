#!/bin/bash
# Whatever an NCX_* variable holds, a program gives its answer, or stops with
# status 1 and a message that names the variable and its valid values.
# FUZZ_SEED and FUZZ_COUNT choose other values, or more.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >user.c <<'END'
#include <ncx.h>
#include <stdio.h>
enum { N = 5000 };
static int to[N];
static int compare (const void *a, const void *b) { return *(int *) a - *(int *) b; }
int main (void)
{
  int *a = ncx_map ("mapped", N * sizeof *a);
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] = to[i] = i * 7 % N;
  ncx_sort (a, N, sizeof *a, compare);
#pragma ncx graph
  for (int t = 0; t < 3; t++)
    for (int i = 0; i < N; i++)
      a[to[i]] += 1;
  printf ("%d\n", a[N - 1]);
  return ncx_unmap (a);
}
END
ncxcc --ncx-quiet -O1 user.c -o user

words=(0 1 2 64 9223372036854775807 9223372036854775808 8388608 - + . ' ' K k M T
  e9 x merge split ring %s%n '"' "\\" / ',' $'\n' $'\xff' "$(printf '%05000d' 7)")

# survives NAME
survives() {
  local value status count pieces
  RANDOM=${FUZZ_SEED:-1}
  for ((count = 0; count < ${FUZZ_COUNT:-25}; count++)); do
    value='' status=0
    for ((pieces = RANDOM % 3; pieces >= 0; pieces--)); do
      value+=${words[RANDOM % ${#words[@]}]}
    done
    env "$1=$2$value" ./user >answer 2>message || status=$?
    if ((status == 0)); then
      grep -x 5002 answer
    else
      ((status == 1))
      grep -aq "$1" message
      grep -aqE 'valid values are|cannot be written' message
    fi
  done
}

for name in MIN_WORK STRICT SORT MEMORY CACHE LAYOUT; do
  check "NCX_$name" survives "NCX_$name" ''
done

# Only ranks read it, and they are slow to start.
names_broadcasts() {
  ncxcc --ncx-quiet --ncx-target=mpi user.c -o ranks
  NCX_BCAST=star on_ranks 2 ./ranks 2>message && return 1
  grep "NCX_BCAST is 'star'; valid values are: tree, ring" message
}

if have_mpi; then
  check NCX_BCAST names_broadcasts
fi
mkdir output
for name in PROFILE TRACE PLOT; do
  check "NCX_$name" survives "NCX_$name" output/
done
