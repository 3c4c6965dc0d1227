#!/bin/bash
# The harness fails a test for each kind of mistake that it claims to catch.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

mkdir -p testsuite/ncx.dg results/claims
ln -s "$NCX_SRCDIR"/testsuite/{lib,config} testsuite
cp "$NCX_SRCDIR/testsuite/ncx.dg/dg.exp" testsuite/ncx.dg

# sample NAME DIRECTIVES BODY
sample() {
  printf '#include <stdio.h>\nint main (void) { %s } /* %s */\n' "$3" "$2" \
    >"testsuite/ncx.dg/$1.c"
}

differs='\n#ifdef __NCX__\nfopen ("extra", "w");\n#endif\n'
sample good '{ dg-options -Wall } { dg-warning unused } { dg-same-as gcc }' 'int x;'
sample kind '{ dg-options -Wall } { dg-error unused }' 'int x;'
sample line '{ dg-options -Wall } { dg-warning unused .-1 }' 'int x;'
sample excess '{ dg-options -Wall }' 'int x;'
sample status '{ dg-do run }' 'return 1;'
sample output '{ dg-do run } { dg-output yes }' 'puts ("no");'
sample files '{ dg-same-as gcc }' "$(printf '%b' "$differs")"
sample profile '{ dg-do run } { dg-profile { here | true } }' ''
sample spelling '{ dg-eror x }' ''

ONLY='' NCX_RESULTS=$PWD/results runtest --tool ncx --srcdir testsuite >log || true

check 'a good test passes' lacks '^FAIL.*/good.c' ncx.sum
for name in kind line excess status output files profile spelling; do
  check "a mistake of $name fails" grep "^FAIL: ncx.dg/$name.c" ncx.sum
done
check 'the summary fails' refuses '[1-9][0-9]* failed$' \
  awk -f testsuite/lib/summary.awk ncx.sum
