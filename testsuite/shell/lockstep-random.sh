#!/bin/bash
# Random lockstep regions must print what an interpreter of the semantics does.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

agrees() {
  python3 -B "$NCX_SRCDIR/testsuite/generator/main.py" --kind lockstep \
    --no-reduce "$@"
}

# The usual regions between them need every kind of translation.
covers() {
  local phrase
  for phrase in 'with a mask' 'row by row' rolling 'loop together' 'arrays overlap'; do
    grep -rq "$phrase" reports
  done
}

mkdir reports
check 'on threads' agrees --seed 104 --programs 16 --levels 0 \
  --flags=--ncx-report=reports
check 'all translations occur' covers
check 'without scalarising' agrees --seed 120 --programs 4 --levels 1 \
  --flags=--ncx-disable=scalarise
if have_mpi; then
  check 'on ranks' agrees --seed 136 --programs 4 --levels 0 --target mpi
fi
