#!/bin/bash
# Code without hooks sees current data, and does not stop the spreading.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
have_mpi || exit 77

sources=$NCX_SRCDIR/testsuite/shell/support/replicas
"$NCX_GCC" -O2 -shared -fPIC "$sources/library.c" -o library.so
"$NCX_GCC" -O2 "$sources/program.c" ./library.so -o plain
./plain >expected

# agrees FLAG...
agrees() {
  ncxcc --ncx-target=mpi "$@" "$sources/program.c" ./library.so -o ranks
  NCX_PROFILE=profile.json on_ranks 3 ./ranks </dev/null | diff - expected
  jq -e '[.lines[].spread] | add == 8' profile.json
  # Only a field counts as gathered: for the call, its callbacks, and main.
  jq -e '[.lines[].gathers] | add == 8' profile.json
}

limited() {
  ulimit -v 1000000
  agrees -O0
}

check 'a main, a callback, a longjmp and a block of a library' agrees -O2
check 'with a limit on the address space' limited
