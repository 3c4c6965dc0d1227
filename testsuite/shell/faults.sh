#!/bin/bash
# A rank that dies or diverges leaves the job to rank 0 or ends it, with a
# message.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
have_mpi || exit 77

cp "$NCX_SRCDIR/testsuite/shell/support/faults.c" .
ncxcc --ncx-target=mpi -O1 -pthread -Wno-unused-result faults.c -o faults
ulimit -c 0

# The place of the line that ends with the comment NAME.
place() {
  echo "faults.c:$(grep -n "/\* $1 \*/" faults.c | cut -d: -f1)"
}

# ends FAULT STATUS PATTERN: the job stops early, and one line says why.
ends() {
  local status=0
  rm -f finished
  MPIEXEC_TIMEOUT=60 on_ranks 3 ./faults "$1" </dev/null >log 2>&1 || status=$?
  cat log
  [[ $status =~ ^($2)$ && ! -e finished ]]
  lacks 'TIMED OUT' log
  [[ -z $3 ]] || grep -E -- "$3" log
}

says_once() {
  ends "$@"
  (($(grep -cE -- "$3" log) == 1))
}

# survives FAULT PATTERN: rank 0 finishes alone, and one line says why.
survives() {
  rm -f finished
  MPIEXEC_TIMEOUT=60 on_ranks 3 ./faults "$1" </dev/null >log 2>&1
  cat log
  [[ -e finished && $(grep -cv '^+' log) == 1 ]]
  grep -E -- "goes on alone.*$2" log
}

failure='[1-9][0-9]*'
check 'a crash of one rank' survives crash \
  "rank 1 of 3 died after $(place clock): Segmentation fault"
check 'a stack overflow' survives overflow 'rank 1 of 3 died'
check 'a rank that is killed' ends kill "$failure" 'Killed'
check 'an assertion on one rank' survives assert 'died.*Aborted'
check 'an assertion on all ranks' says_once assert-all "$failure" 'Assertion'
check 'an assertion in a kernel' says_once kernel "$failure" 'Assertion.*bad'
check 'a rank without memory' ends memory "$failure" '(out of|allocate) memory'
check 'a rank that returns early' survives return \
  "diverged.*(end of the program.*$(place later)|$(place later).*end of the)"
check 'a rank that takes another branch' survives branch \
  "diverged.*rank 1 was at $(place branch)"
check 'ranks that diverge and lose data' says_once lost 1 'diverged.*are lost'
check 'a thread that crashes for want of its input' survives misled ''
check 'one that is waited for in vain' survives starved ''
check 'exit in a thread' says_once thread-exit 6 leaving
check '_exit' ends _exit 5 ''

waits() {
  on_ranks 3 ./faults slow </dev/null >log 2>&1
  [[ -e finished ]]
  lacks diverged log
  lacks WARN log
}
check 'a long wait is not divergence' waits

cat >threads.c <<'END'
#include <omp.h>
#include <stdio.h>
int main (void) { printf ("%d\n", omp_get_max_threads ()); }
END
ncxcc --ncx-target=mpi -fopenmp threads.c -o threads

shares_cores() {
  [[ $(OMP_NUM_THREADS=5 on_ranks 2 ./threads) == 5 ]]
  unset OMP_NUM_THREADS
  local cores
  cores=$(nproc)
  [[ $(./threads) == "$cores" ]]
  [[ $(on_ranks 2 ./threads) == $((cores > 1 ? cores / 2 : 1)) ]]
}
check 'ranks share the cores, and one needs no launcher' shares_cores

lists_wrappers() {
  nm -D --defined-only "$NCX_BUILDDIR/runtime/.libs/libncx-mpi.so" |
    sed -n 's/.* __wrap_//p' | sort >defined
  sort "$NCX_SRCDIR/runtime/storage/wrapped.txt" | diff - defined
}
check 'wrapped.txt names every wrapper' lists_wrappers
