#!/bin/bash
# Every kind of random program must survive users' instrumentation and GCC's
# garbage collector, and leave no isl object behind.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

each_kind() {
  python3 -B "$NCX_SRCDIR/testsuite/generator/main.py" --no-reduce --levels 0 \
    --kind={nests,independent,steps,pipelines,affine,lockstep,graph,tissue,unordered,speculate,tasks,hazards} \
    --programs 12 "$@"
}

# isl complains if a context is freed before all of its objects.
leaks_nothing() {
  cat >strict.c <<'END'
#include <dlfcn.h>
#include <isl/options.h>
#include <stdio.h>
void isl_ctx_free (isl_ctx *context)
{
  isl_options_set_on_error (context, ISL_ON_ERROR_ABORT);
  ((void (*) (isl_ctx *)) dlsym (RTLD_NEXT, "isl_ctx_free")) (context);
  fclose (fopen ("freed", "w"));
}
END
  "$NCX_GCC" -D_GNU_SOURCE -shared -fPIC strict.c -o strict.so -lisl
  each_kind --flags="-wrapper env,LD_PRELOAD=$PWD/strict.so" --programs 20 \
    --kind={affine,affine,affine,affine,affine,affine,affine,affine} --reach stages
  test -e freed
}

check 'the address sanitizer and coverage' each_kind --least-parallel 50 \
  --flags='-fsanitize=address --coverage'
if have_mpi; then
  check 'the address sanitizer on ranks' each_kind --seed 12 --target mpi \
    --flags=-fsanitize=address
fi
check 'the undefined-behaviour sanitizer' each_kind \
  --flags='-fsanitize=address,undefined -fno-sanitize-recover=all'
check 'forced garbage collection' each_kind \
  --flags='--param ggc-min-expand=2 --param ggc-min-heapsize=0 -fno-checking'
check 'isl leaks nothing' leaks_nothing
