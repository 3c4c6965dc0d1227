#!/bin/bash
# However a job ends, its mapped files hold what one process would have stored.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
have_mpi || exit 77

source=$NCX_SRCDIR/testsuite/shell/support/endings.c
"$NCX_GCC" -ffp-contract=off -fopenmp -I"$NCX_SRCDIR/runtime/include" \
  "$source" -o plain
ncxcc --ncx-target=mpi -O1 -fopenmp "$source" -o endings
ulimit -c 0
mkdir expected
(cd expected && ../plain return)

# keeps HOW STATUS
keeps() {
  local status=0 file
  mkdir "$1-$OMP_NUM_THREADS" && cd "$_"
  MPIEXEC_TIMEOUT=60 on_ranks 3 ../endings "$1" </dev/null 2>log || status=$?
  cat log
  [[ $status =~ ^($2)$ ]]
  lacks diverged log
  for file in field array by-hand matrix; do
    cmp $file.bin ../expected/$file.bin
  done
}

failure='[1-9][0-9]*'
for how in return exit _exit quick_exit pthread_exit; do
  check "$how" keeps $how 0
done
# These mostly wait.
check 'a fatal signal' keeps raise "$failure" &
check 'one from outside, to rank 0' keeps signal "$failure" &
check 'to another rank' keeps other-signal "$failure" &
check 'SIGKILL' keeps kill "$failure" &
wait
check 'a failed assertion' keeps assert "$failure" &
check 'one in a loop' keeps kernel "$failure" &
OMP_NUM_THREADS=4 check 'one on a worker' keeps kernel "$failure" &
wait
check 'exit on a thread' keeps thread 3 &
check 'with rank 0 late' keeps late-thread 3 &
check 'exit in an OpenMP team' keeps team 3 &
wait
