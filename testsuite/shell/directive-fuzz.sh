#!/bin/bash
# Directives damaged at random, from a fixed seed, must never crash the
# compiler, and each error must be on a directive's line.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"
set -f

samples=(
  'parallel reduction ( + : s , g -> e , p [ 1 : n ] ) independent'
  'parallel reduction ( max : g -> next -> a [ : g -> n / n ] )'
  'lockstep ( 1 ) reduction ( | : table [ : 2 ] [ : 8 ] )'
  'graph unordered state ( * g , rows [ n ] [ : n ? n : - 1 ] )'
  'once out ( vla , ( ( number * ) any ) [ : sizeof ( struct grid ) ] )'
  'field ( vla [ : n ] [ 0 : n ] , p [ : size ( n ) ] [ : 2 ] ) distribute ( cyclic ( n ) , * )'
  'field ( table [ : ] [ : ( long ) sizeof table [ 0 ] >> 2 ] ) distribute ( block )'
)
read -rd '' -a words <<<"${samples[*]} serial tasks speculate . & ~ ! % < == && ++ = ::
  ; { } 1.5 99999999999999 'c' \"text\" L\"wide\" void const enum unknown opaque
  shaky atom bits kept complex RED if" || true

# Print a sample with up to three words replaced, added or dropped.
damaged() {
  local tokens edits place word
  read -ra tokens <<<"${samples[RANDOM % ${#samples[@]}]}"
  for ((edits = RANDOM % 3; edits >= 0; edits--)); do
    place=$((RANDOM % ${#tokens[@]}))
    word=${words[RANDOM % ${#words[@]}]}
    case $((RANDOM % 4)) in
    0) tokens[place]='' ;;
    1) tokens[place]+=" $word" ;;
    *) tokens[place]=$word ;;
    esac
  done
  echo "#pragma ncx ${tokens[*]}"
}

program() {
  cat <<'END'
typedef long number;
enum { RED = 2 };
struct grid { struct grid *next; double e, *a; int n, bits : 3; } *g;
struct hidden *opaque;
int table[4][8], size (int), n;
volatile int shaky;
_Atomic int atom;
_Complex double complex;
double s, *p, **rows;
void *any;
END
  for ((i = 0; i < ${FUZZ_COUNT:-1500}; i++)); do
    echo "void f$i (void) { double vla[n][n]; register int kept = 0;"
    damaged
    echo 'for (int i = 0; i < n; i++) p[i] = 0; }'
  done
}

compile() {
  ncxcc -w --ncx-quiet -fchecking=2 -fno-diagnostics-show-caret -S "$@"
}

# Drop the directives that are refused; the rest must then compile to the end.
survives() {
  local status=0
  compile "$1" fuzz.c 2>messages || status=$?
  ((status == 1))
  lacks 'internal compiler error|confused by earlier errors' messages
  grep ' error: ' messages | cut -d: -f2 | sort -nu >refused
  sed -n -f <(sed 's/$/p/' refused) fuzz.c | sed '/^#pragma/d' | lacks .
  sed -f <(sed 's/$/d/' refused) fuzz.c | grep -v 'ncx *lockstep' >accepted.c
  (($(wc -l <refused) > 500 && $(grep -c pragma accepted.c) > 20))
  compile "$1" accepted.c
}

RANDOM=${FUZZ_SEED:-1}
program >fuzz.c
check 'on threads' survives --ncx-target=openmp
check 'on ranks' survives --ncx-target=mpi
