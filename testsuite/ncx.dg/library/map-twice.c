/* A file from ncx_map shows its stores to whatever else reaches it.  Only
   msync lets the ranks stay together.  */
/* { dg-runs "ranks=3 HOW=read" "ranks=2 HOW=map" "ranks=2 HOW=child" } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^synchronised\nncx: note: rank 0 goes on alone[^\n]*\n$} } */

#include <fcntl.h>
#include <ncx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  N = 30011
};

static int seen[N];

static __attribute__ ((noipa)) void
fill (int *a, int factor)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 2 } } */
    a[i] = factor * i;
}

static int
count_wrong (int factor)
{
  int wrong = 0;

  for (int i = 0; i < N; i++)
    wrong += seen[i] != factor * i;
  return wrong;
}

int
main (void)
{
  int fd = open ("numbers", O_RDWR | O_CREAT, 0666);
  int *a = ncx_map ("numbers", sizeof seen);
  const char *how = getenv ("HOW");
#pragma ncx field(a[:N]) distribute(cyclic(100))

  fill (a, 2);
  int wrong = msync (a, sizeof seen, MS_SYNC);
  long raw = syscall (SYS_openat, AT_FDCWD, "numbers", O_RDONLY);
  syscall (SYS_read, raw, seen, sizeof seen);
  syscall (SYS_close, raw);
  wrong += count_wrong (2);
  fputs ("synchronised\n", stderr);

  fill (a, 3);
  if (!strcmp (how, "read"))
    wrong += read (fd, seen, sizeof seen) != sizeof seen;
  else if (!strcmp (how, "map"))
    memcpy (seen, ncx_map ("numbers", sizeof seen), sizeof seen);
  else
    {
      a[N - 1] = 0;
      if (fork () == 0)
        _exit ((a[N - 1] = 3 * (N - 1)) == 0);
      wait (NULL);
      memcpy (seen, a, sizeof seen);
    }
  printf ("%d wrong\n", wrong + count_wrong (3));
}
