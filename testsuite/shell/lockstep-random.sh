#!/bin/bash
# Random lockstep regions must print what an interpreter of the semantics does.
# FUZZ_SEED and FUZZ_COUNT choose others, or more.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

seed=${FUZZ_SEED:-104}
count=${FUZZ_COUNT:-16}

# agrees NAME SEED COUNT FLAGS [LAUNCHER]...
agrees() {
  local flags
  read -ra flags <<<"$4"
  python3 "$NCX_SRCDIR/testsuite/shell/support/lockstep-random.py" \
    "$2" "$3" "$1.c" "$1.expected"
  ncxcc --ncx-quiet --ncx-report="$1.json" -fchecking "${flags[@]}" "$1.c" -o "$1"
  "${@:5}" "./$1" | diff "$1.expected" -
}

# The usual regions between them need every kind of translation.
covers() {
  local phrase
  for phrase in 'with a mask' 'row by row' rolling 'loop together' 'arrays overlap'; do
    grep -q "$phrase" threads.json
  done
}

check 'on threads' agrees threads "$seed" "$count" -O0
if [[ -z ${FUZZ_SEED:-} ]]; then
  check 'all translations occur' covers
fi
check 'without scalarising' agrees naive $((seed + count)) $((count / 4)) \
  '-O1 --ncx-disable=scalarise'
if have_mpi; then
  OMP_NUM_THREADS=1 check 'on ranks' agrees ranks $((seed + 2 * count)) $((count / 4)) \
    '-O0 --ncx-target=mpi' on_ranks 2
fi
