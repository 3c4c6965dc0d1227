#!/bin/bash
# What surrounds a parallel loop: a host that unloads it, an allocator of the
# program's own, and a limit on address space.
# shellcheck source=testsuite/lib/shell.sh
. "$NCX_SRCDIR/testsuite/lib/shell.sh"

cat >kernel.c <<'END'
#include <stdlib.h>
#include <string.h>
enum { N = 20000 };
long kernel (void)
{
  long *a = calloc (N, sizeof *a), sum = 0;
  char *text = realloc (strdup ("text"), 100);
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    {
      long *own = calloc (i % 3 + 2, sizeof *own);
      own[i % 2] += i;
      a[i] = own[0] + own[1];
      free (own);
    }
  for (int i = 0; i < N; i++)
    sum += a[i] != i;
  free (text), free (a);
  return sum;
}
END
echo 'long kernel (void); int main (void) { return kernel () != 0; }' >main.c
cat >host.c <<'END'
#include <dlfcn.h>
#include <unistd.h>
int main (void)
{
  for (int run = 0; run < 20; run++)
    {
      void *library = dlopen ("./libkernel.so", RTLD_NOW);
      long (*kernel) (void) = dlsym (library, "kernel");
      if (kernel () || dlclose (library) || usleep (1000))
        return 1;
    }
}
END
# It is not safe for threads, and free checks whose block it is given.
cat >allocator.c <<'END'
#include <stdlib.h>
#include <string.h>
static _Alignas (16) char pool[1 << 26];
static size_t top;
void *malloc (size_t size)
{
  size_t *block = (size_t *) (pool + top);
  top += (size + 31) & -16ul;
  block[0] = size, block[1] = -1;
  return block + 2;
}
void *calloc (size_t count, size_t size) { return malloc (count * size); }
void free (void *p) { if (p && (size_t) ((char *) p - pool) > sizeof pool) abort (); }
void *realloc (void *old, size_t size)
{
  size_t had = old ? ((size_t *) old)[-2] : 0;
  return memcpy (malloc (size), old, had < size ? had : size);
}
END
export NCX_MIN_WORK=0 OMP_NUM_THREADS=4

in_parallel() {
  NCX_PROFILE=profile.json "$@"
  jq -e '.lines[0].parallel > 0' profile.json
}

unloaded() {
  ncxcc -O1 -shared -fPIC kernel.c -o libkernel.so
  "$NCX_GCC" host.c -o host
  in_parallel ./host
}

own_allocator() {
  "$NCX_GCC" -c allocator.c
  ncxcc -O1 kernel.c main.c allocator.o -o own
  in_parallel ./own
}

limited() (
  ncxcc -O1 kernel.c main.c -o limited
  ulimit -s hard -v 1000000
  OMP_NUM_THREADS=64 in_parallel ./limited
)

check 'dlclose' unloaded
check 'its own allocator' own_allocator
check 'ulimit -v' limited
