#!/bin/bash
# In-order code announces exactly what it touches, at every optimisation level.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

support=$NCX_SRCDIR/testsuite/shell/support/hooks
sources=("$support/accesses.c" "$support/other.c")
hooked=("$NCX_GCC" "-fplugin=$NCX_BUILDDIR/plugin/.libs/ncx.so"
  -fplugin-arg-ncx-target=mpi -fchecking=2 -Wall -Wextra -Werror)

"$NCX_GCC" -I"$NCX_SRCDIR/runtime/include" -O2 -c "$support/mock.c"
"$NCX_GCC" -I"$NCX_SRCDIR/runtime/include" -DPLAIN "$support/mock.c" \
  "${sources[@]}" -lm -o plain
./plain >expected

announces() {
  "${hooked[@]}" "$@" "${sources[@]}" mock.o -lm -o hooked
  ./hooked >actual
  diff expected actual
}

for flags in -O0 -Og -O1 -Os '-O2 -g' -O3 '-O2 -flto' '-O2 -fno-builtin' \
  '-O2 -D_FORTIFY_SOURCE=2' '-O2 -fexceptions -fPIC' '-O2 -fsanitize=undefined'; do
  read -ra words <<<"$flags"
  check "accesses are announced with $flags" announces "${words[@]}"
done

vectorises() {
  cat >scale.c <<'END'
void
scale (double *to, const double *from, int n)
{
  for (int i = 0; i < n; i++)
    to[i] = 2 * from[i];
}

double *field;
struct grid { int n; } *grid;

void
clear (void)
{
  for (int i = 0; i < grid->n; i++)
    field[i] = 1;
}
END
  "${hooked[@]}" -O3 -S -fopt-info-vec-optimized=notes scale.c
  grep 'scale.c:4:.*loop vectorized' notes
  grep 'scale.c:14:.*loop vectorized' notes
  grep ncx_touch scale.s
}
check "a hooked loop keeps a copy that vectorises" vectorises

spares_registers() {
  cat >private.c <<'END'
static const int primes[] = { 2, 3, 5, 7 };
static int calls;

int
pick (int i)
{
  int squares[4] = { 0, 1, 4, 9 };
  return primes[i] + squares[i] + calls++;
}
END
  "${hooked[@]}" -O1 -S private.c
  lacks ncx_touch private.s
}
check "what no kernel can reach has no hook" spares_registers

spares_launches() {
  cat >launch.c <<'END'
long
squares (long n)
{
  long sum = 0;
#pragma ncx parallel
  for (long i = 0; i < n; i++)
    sum += i * i;
  return sum;
}
END
  "${hooked[@]}" -O2 -S launch.c
  grep ncx_nest_run launch.s
  lacks ncx_touch launch.s
}
check "nor have a kernel's arguments and results" spares_launches
