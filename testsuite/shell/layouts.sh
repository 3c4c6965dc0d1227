#!/bin/bash
# NCX_LAYOUT, NCX_PLOT and the profile of a graph; and a plan that does not fit.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cp "$NCX_SRCDIR/examples/graph-flat/graph-flat.c" 'a<&>.c'
ncxcc -O1 'a<&>.c' -o flat -lm
"$NCX_GCC" -O1 -ffp-contract=off 'a<&>.c' -o plain -lm
./plain 4000 4 >expected

# graph LAYOUT FILTER
graph() {
  jq -e "first(.lines[].graph // empty) | $2" "$1.json"
}

lays_out() {
  NCX_LAYOUT=$1 NCX_PROFILE=$1.json ./flat 4000 4 | cmp - expected
  graph "$1" ".layout == \"$1\" and .variables == 33 * 4000
    and (.focus != null) == (.layout | contains(\"p3\"))
    and all(.phases[]; .concentration > 0 and .concentration <= 1)"
  jq -e 'any(.lines[]; .laid_out > 0 and .parallel > 0)' "$1.json"
}

# improves BETTER WORSE
improves() {
  local mean='[.phases[] | .concentration * .references] | add'
  jq -en "$(graph "$1" "$mean") < $(graph "$2" "$mean")"
}

plots() {
  NCX_PLOT=plot.svg ./flat 4000 4 | cmp - expected
  python3 -c 'import xml.etree.ElementTree as tree
print(*tree.parse("plot.svg").getroot().itertext())' >words
  grep -F 'a<&>.c' words
  grep 'references to 132000 variables' words
  grep 'After: layout auto' words
  [[ $(stat -c %s plot.svg) -lt 2000000 ]]
}

plots_nothing() {
  NCX_PLOT=plot.svg ./flat 10 0 2>&1 | grep 'no graph was laid out'
  lacks variables plot.svg
}

# The program needs 25 MiB, and a plan twice that again.
is_cramped() {
  ./plain 40000 2 >large
  (ulimit -d 50000 &&
    OMP_NUM_THREADS=1 NCX_PROFILE=cramped.json ./flat 40000 2) | cmp - large
  jq -e 'any(.lines[].causes[]; .reason == "memory")
    and all(.lines[]; (.laid_out // 0) == 0)' cramped.json
}

for layout in auto source first-read p1 p2 p3 p1+p2 p1+p3 p2+p3 p1+p2+p3; do
  check "$layout" lays_out "$layout"
done
check 'first-read improves on the source' improves first-read source
check 'the three methods improve on that' improves p1+p2+p3 first-read
check 'the default improves on them' improves auto p1+p2+p3
check 'the plot' plots
check 'a plot of no graph' plots_nothing
check 'a bad layout' refuses 'NCX_LAYOUT.*first-read' env NCX_LAYOUT=p4 ./flat
check 'too little memory' is_cramped
