# shellcheck shell=bash
# For tests that build squares.c and main.c in some way.

# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

# Go to a new folder that holds the two sources.
new_project() {
  cd "$(mktemp -d "$PWD/project.XXXX")" || return
  install -m 644 "$NCX_SRCDIR"/testsuite/shell/support/{main,squares}.c .
}

# prints_sum COUNTER COMMAND...: the answer appears once, and the profile's
# COUNTER shows that the loop was shared out.
prints_sum() {
  local counter=$1
  shift
  rm -f profile.json
  NCX_PROFILE=profile.json "$@" >answer
  [[ $(<answer) == $((10006 * 10007 * 20013 / 6)) ]]
  jq -e --arg name "$counter" 'any(.lines[]; .[$name] > 0)' profile.json
}

runs_on_threads() {
  prints_sum parallel "$1"
}

runs_on_ranks() {
  prints_sum spread on_ranks 2 "$1"
}
