#!/bin/bash
# However a job ends, its mapped files hold all that it stored.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
have_mpi || exit 77

ncxcc --ncx-target=mpi -O1 -pthread \
  "$NCX_SRCDIR/testsuite/shell/support/endings.c" -o endings
ulimit -c 0

# keeps HOW STATUS
keeps() {
  local status=0 file
  rm -f ./*.bin
  MPIEXEC_TIMEOUT=60 on_ranks 3 ./endings "$1" </dev/null || status=$?
  [[ $status =~ ^($2)$ ]]
  for file in field array by-hand; do
    od -An -v -td4 -w4 $file.bin | tr -d ' ' | cmp - <(seq 50021)
  done
}

for how in return exit _exit quick_exit pthread_exit; do
  check "$how" keeps $how 0
done
check 'a fatal signal' keeps raise '[1-9][0-9]*'
check 'a failed assertion' keeps assert '[1-9][0-9]*'
check 'one in a loop' keeps kernel '[1-9][0-9]*'
OMP_NUM_THREADS=4 check 'one on a worker' keeps kernel '[1-9][0-9]*'
