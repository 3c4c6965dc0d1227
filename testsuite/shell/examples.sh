#!/bin/bash
# Each example prints and writes what its sequential build does, and its loops
# really are shared out.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

ln -s "$NCX_SRCDIR/examples" examples

# outcome NAME.TARGET [LAUNCHER]...: build it, and run it in NAME.TARGET.out/.
outcome() {
  local program=$1 input=$PWD/examples/${1%.*}/small.in
  shift
  [[ -f $input ]] || input=/dev/null
  make -f examples/Makefile GCC="$NCX_GCC" "$program"
  mkdir "$program.out"
  (cd "$program.out" &&
    NCX_PROFILE=../$program.json "$@" "../$program" <"$input" >stdout)
}

# agrees NAME TARGET COUNTER [LAUNCHER]...
agrees() {
  local reference=$1.gcc
  if grep -q 'pragma ncx.*reduction' "examples/$1"/*.c; then
    reference=$1.serial
  fi
  [[ -d $reference.out ]] || outcome "$reference"
  outcome "$1.$2" "${@:4}"
  diff -r "$reference.out" "$1.$2.out"
  jq -e --arg name "$3" 'any(.lines[]; .[$name] > 0)' "$1.$2.json"
}

for folder in examples/*/; do
  compgen -G "$folder*.c" >/dev/null || continue
  name=$(basename "$folder")
  check "$name on threads" agrees "$name" openmp parallel
  if have_mpi; then
    OMP_NUM_THREADS=1 check "$name on ranks" agrees "$name" mpi spread on_ranks 2
  fi
done
