#!/bin/bash
# A block that a library built without NCX frees or shrinks must not leave a
# record that makes the safety test take one array for two.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >foreign.c <<'END'
#include <stdlib.h>
void *merge_by_free (void *a, void *b, size_t size)
{
  free (b), free (a);
  return malloc (size);
}
void *merge_by_realloc (void *a, void *b, size_t size)
{
  return realloc (b, 0) ? NULL : realloc (a, size);
}
END
cat >user.c <<'END'
#include <stdio.h>
#include <stdlib.h>
enum { N = 2000 };
void *merge_by_free (void *, void *, size_t), *merge_by_realloc (void *, void *, size_t);
static int column[N];
static __attribute__ ((noipa)) void gather (int *y, const int *x)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    y[i] = x[column[i]] + 1;
}
int run (void)
{
  for (int i = 0; i < N; i++)
    column[i] = N + 99 + i;
  printf ("start\n");
  for (int way = 0; way < 2; way++)
    {
      int *a = malloc (N * sizeof *a), *b = malloc (N * sizeof *b);
      int *all = (way ? merge_by_realloc : merge_by_free) (a, b, 3 * N * sizeof *a);
      for (int i = 0; i < 3 * N; i++)
        all[i] = 0;
      gather (all + N + 100, all);
      printf ("%d\n", all[2 * N + 99]);
    }
  return 0;
}
END
echo 'int run (void); int main (void) { return run (); }' >main.c
printf '%s\n' start 2000 2000 >expected
"$NCX_GCC" -shared -fPIC foreign.c -o libforeign.so
libraries=(-L. -lforeign "-Wl,-rpath=$PWD")

in_program() {
  ncxcc -O1 "--ncx-target=$1" user.c main.c "${libraries[@]}" -o "$1"
  "${@:2}" "./$1" | diff expected -
}

# Here the C library's free comes before the runtime's.
in_library() {
  ncxcc -O1 -shared -fPIC user.c "${libraries[@]}" -o libuser.so
  "$NCX_GCC" main.c -luser "${libraries[@]}" -o plain
  ./plain | diff expected -
}

# As under jemalloc or AddressSanitizer.
cat >free.c <<'END'
void __libc_free (void *), *__libc_realloc (void *, unsigned long);
void free (void *p) { __libc_free (p); }
void *realloc (void *p, unsigned long n) { return __libc_realloc (p, n); }
END
"$NCX_GCC" -shared -fPIC free.c -o free.so

# A field lasts through a library's calls, until one of them frees it.
cat >field.c <<'END'
#include <stdlib.h>
enum { N = 1 << 17 };
void *merge_by_free (void *, void *, size_t);
int main (void)
{
  long *a = malloc (N * sizeof *a), wrong = 0;
#pragma ncx field(a[:N]) distribute(cyclic(4096))
  for (int t = 0; t < 3; t++)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        a[i] = i;
      free (merge_by_free (NULL, NULL, 1));
    }
  a = merge_by_free (a, NULL, 2 * N * sizeof *a);
#pragma ncx field(a[:2 * N])
#pragma ncx parallel
  for (int i = 0; i < 2 * N; i++)
    a[i] = -i;
  for (int i = 0; i < 2 * N; i++)
    wrong += a[i] != -i;
  return wrong != 0;
}
END

field_behind_another_free() {
  ncxcc -O1 --ncx-target=mpi field.c "${libraries[@]}" -o field
  NCX_PROFILE=profile.json on_ranks 2 env LD_PRELOAD=./free.so ./field
  jq -e '[.lines[] | select(.line == 13) | .gathers] | add == 3' profile.json
}

own_free() {
  ncxcc -O1 --ncx-target=mpi user.c main.c free.c "${libraries[@]}" -o own
  on_ranks 2 ./own | diff expected -
}

# The subscript could reach past X.
behind_another_free() {
  local source=$NCX_SRCDIR/testsuite/ncx.dg/mpi/indirect.c
  "$NCX_GCC" "$source" -o alone
  ncxcc --ncx-target=mpi "$source" -o spread
  NCX_MIN_WORK=0 on_ranks 2 env LD_PRELOAD=./free.so ./spread | diff <(./alone) -
}

check 'in a program' in_program openmp
check 'in a library of a plain program' in_library
if have_mpi; then
  check 'on ranks' in_program mpi on_ranks 2
  check 'behind another free' in_program mpi on_ranks 2 env LD_PRELOAD=./free.so
  check 'a field there' field_behind_another_free
  check 'an index table there' behind_another_free
  check "behind the program's own free" own_free
fi
