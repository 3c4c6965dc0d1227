/* Block transfers go through a field in strips, and never gather it.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks "ranks=2 -O0" "ranks=2 -D_FORTIFY_SOURCE=2" } */
/* { dg-profile { [.. | .gathers? // 0] | add == 0 } } */

#include "support/agree.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum
{
  N = 700001 /* Several strips, and a ragged one.  */
};

static void
stir (unsigned *a)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 12 } } */
    a[i] = a[i] * 31 + i;
}

int
main (void)
{
  size_t bytes = N * sizeof (unsigned);
  unsigned *a = calloc (N, sizeof *a), *b = calloc (N, sizeof *b);
#pragma ncx field(a[:N])
#pragma ncx field(b[:N]) distribute(cyclic(1000))

  stir (a);
  FILE *file = fopen ("stdio", "w+");
  SHOW (fwrite (a + 1, sizeof *a, N - 1, file));
  rewind (file);
  stir (b);
  SHOW (getc (file));
  SHOW (fread (b, sizeof *b, N, file)); /* Falls short, in mid-element.  */
  fclose (file);

  stir (b);
  int fd = open ("raw", O_RDWR | O_CREAT, 0644);
  SHOW (write (fd, b, bytes));
  stir (a);
  SHOW (pread (fd, a, bytes, 1000));
  close (fd);

  stir (a);
  memmove (a + 3, a, bytes - 20);
  stir (a);
  memmove (a, a + 300000, bytes / 2);
  stir (a);
  stir (b);
  memcpy (b + 7, a, bytes - 100);
  stir (b);
  memset (b + 5, 3, bytes / 2);

  stir (b);
  char *text;
  size_t size;
  file = open_memstream (&text, &size);
  SHOW (fwrite (b, sizeof *b, N, file));
  fclose (file);

  stir (a);
  file = fopen ("/dev/full", "w");
  SHOW (fwrite (a, sizeof *a, N, file));
  fclose (file);

  stir (a);
  SHOW (digest (text, size));
  SHOW (digest (a, bytes));
  SHOW (digest (b, bytes));
  return 0;
}
