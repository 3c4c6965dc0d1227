# shellcheck shell=bash
# What shell tests share.  A test starts in an empty folder, with the build
# tree's ncxcc first on PATH.

set -euo pipefail
export LC_ALL=C NCX_MIN_WORK=0 OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive

# check NAME COMMAND...: one result.  COMMAND runs in a subshell that stops at
# its first failure, and what it printed is shown only then.
check() {
  local name=$1 log status
  shift
  set +e
  log=$(
    exec 2>&1
    set -ex
    "$@"
  )
  status=$?
  set -e
  if ((status == 0)); then
    echo "PASS: $name"
  else
    echo "FAIL: $name"
    printf '%s:\n%s\n' "$name" "$(tail -n 15 <<<"$log")" >&2
  fi
}

# refuses PATTERN COMMAND...: COMMAND must fail with a message that matches.
refuses() {
  local pattern=$1 message
  shift
  if message=$("$@" 2>&1); then
    return 1
  fi
  grep -E -- "$pattern" <<<"$message"
}

# lacks PATTERN [FILE]: unlike "! grep", this stops a test when it fails.
lacks() {
  local status=0
  grep -E -- "$@" || status=$?
  ((status == 1))
}

have_mpi() {
  [[ -n $MPIEXEC ]]
}

# on_ranks COUNT COMMAND...
on_ranks() {
  local launcher
  read -ra launcher <<<"$MPIEXEC"
  "${launcher[@]}" -n "$@"
}
