#!/bin/bash
# A job takes signals as one process would, and starts as one.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
have_mpi || exit 77

ncxcc --ncx-target=mpi -O2 "$NCX_SRCDIR/testsuite/shell/support/signals.c" \
  -pthread -o signals
export MPIEXEC_TIMEOUT=20 OMP_NUM_THREADS=1

# gives USE STATUS SIGNALS.  Each rank leaves its process's number in pids.
gives() {
  local status=0
  # shellcheck disable=SC2016
  on_ranks 4 sh -c 'echo $$ >>pids; exec ./signals "$0"' "$1" \
    </dev/null >out || status=$?
  [[ $status == "$2" && $(<out) == "0 wrong after $3 signals" ]]
}

# terminated COUNT ...: the same, with SIGTERM sent to the last COUNT ranks.
terminated() {
  local pids
  rm -f pids ready
  gives "${@:2}" &
  while [[ ! -e ready ]] && kill -0 $!; do sleep 0.05; done
  sleep 0.1
  mapfile -t pids < <(tail -n "$1" pids)
  kill -TERM "${pids[@]}"
  wait $!
}

check 'MPI leaves no handler' gives defaults 0 0
check 'a flag that a sequential loop reads' gives spin 0 1
check 'a fast timer' gives tick 0 5
check 'a handler that jumps' gives leap 0 1
check 'a handler that ends an endless loop' gives watchdog 3 1
check 'a sleep is cut short' gives doze 0 1
check 'a handler runs during a read' gives blocked 0 1
check 'and during a library call that never returns' gives stuck 0 1
check "another rank's signal ends a read" terminated 1 interrupted 0 1
check 'and a poll' terminated 1 polling 0 1
for ranks in 1 4; do
  check "a checkpoint, for $ranks" terminated $ranks checkpoint 3 1
  check "a handler runs once, for $ranks" terminated $ranks once 0 1
  check "a blocked signal waits, for $ranks" terminated $ranks collect 0 1
done

check 'the wrong launcher' refuses "wrong launcher.*start it with $MPIEXEC" \
  env SLURM_PROCID=1 ./signals defaults
