#!/bin/bash
# Compile time is bounded.  Time itself is not measured: the size of the object
# stands for it.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

large() {
  python3 "$NCX_SRCDIR/testsuite/generator/large.py" "$@" >large.c
}

text_of() {
  size "$1" | awk 'NR == 2 { print $1 }'
}

# At most four times gcc's code and tables, and a little.
stays_small() {
  "$NCX_GCC" -O1 -w -c large.c -o plain.o
  ncxcc -O1 --ncx-report "$@" -c large.c -o ncx.o 2>report
  (($(text_of ncx.o) <= 4 * $(text_of plain.o) + 8000))
}

model_is_parallel() {
  large "$1" 500
  stays_small
  grep 'loop runs in parallel' report
}

check "a model of 500 equations" model_is_parallel model
check "500 planes" model_is_parallel planes

# Inlined in full, these would be 4,096 calls.
call_tree() {
  {
    echo 'void note (int); void f0 (int x) { note (x); }'
    for k in {1..12}; do
      echo "void f$k (int x) { if (x & 1) f$((k - 1)) (x); f$((k - 1)) (x / 2); }"
    done
    echo "void run (int n) { $1 for (int i = 0; i < n; i++) f12 (i); }"
  } >large.c
  stays_small "${@:2}"
  grep "calls 'f12' and so 'note'" report
}

check "--ncx-auto inlines nothing that blocks a loop" call_tree '' --ncx-auto
check "nor does a directive" call_tree '_Pragma ("ncx parallel")'

# The kernel has four copies of the callee, and the user's loop four calls.
user_loop_keeps_calls() {
  {
    echo 'static double f (double *p) { double s = 0;'
    for k in {1..60}; do echo "s = s * $k + (p[$((k % 4))] += s);"; done
    echo 'return s; } void run (int n, double (*restrict a)[20]) {'
    echo '_Pragma ("ncx parallel") for (int i = 0; i < n; i++)'
    echo 'a[i][16] = f (a[i]) + f (a[i] + 4) + f (a[i] + 8) + f (a[i] + 12); }'
  } >large.c
  ncxcc -O1 -fchecking --ncx-strict "$@" -S large.c
  (($(grep -cE '(call|bl)\s+f\b' large.s) >= 4))
}

check "the user's loop keeps its large calls" user_loop_keeps_calls

# Under MPI no loop has hooks, and no launch a second copy.
launches_have_one_copy() {
  large nests 30
  ncxcc --ncx-target=mpi -O0 -S large.c
  sed -n '/^run:/,/\.size\s*run,/p' large.s >run.s
  (($(grep -cE '(call|bl)\s+ncx_nest_run\b' run.s) == 30))
  (($(grep -cE '(call|bl)\s+ncx_touch_nest\b' run.s) == 30))
  (($(grep -cE '(call|bl)\s+ncx_touch\b' run.s) == 0))
}

# The flat loops alone exceed the file's budget, and each is the smaller.
deep_loop_gets_window_tests() {
  {
    for k in {1..40}; do
      echo "int flat$k (int **p) { int s = 0; while (*p++) s += $(printf 'p[%d][s] + ' {1..10}) 1; return s; }"
    done
    echo 'int deep (int **p, int n) { int s = 0;'
    echo 'for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)'
    echo "s += $(printf 'p[%d][s] + ' {1..15}) 1; return s; }"
  } >large.c
  ncxcc --ncx-target=mpi -O0 -S -fdump-tree-optimized=dump large.c
  (($(grep -c '= ncx_window.*\[0\]' dump) == 30))
}

check "a deep loop is the first to get window tests" deep_loop_gets_window_tests

# Its loop has 864 accesses.
neighbours_share_hooks() {
  ncxcc --ncx-target=mpi -O0 -S "$NCX_SRCDIR/testsuite/ncx.dg/mpi/merged-hooks.c"
  (($(grep -cE '(call|bl)\s+ncx_touch\b' merged-hooks.s) < 40))
}

if [[ $MPIEXEC ]]; then
  check "neighbouring accesses share hooks" neighbours_share_hooks
  check "many launches have one copy" launches_have_one_copy
fi

is_reproducible() {
  large nests 6
  ncxcc -O2 -c large.c -o first.o
  MALLOC_PERTURB_=85 ncxcc -O2 -c large.c -o second.o
  cmp first.o second.o
}

check "two builds give the same object" is_reproducible
