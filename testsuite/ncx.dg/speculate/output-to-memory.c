/* Output can change memory that a slice reads.  Output to stdout does not,
   unless it has a buffer of the user's or leads to a mapped file.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "threads=2" } */

#include "support/work.h"

#include <sys/mman.h>
#include <unistd.h>

enum
{
  N = 100,
  SIZE = 4096
};

static char buffer[SIZE], *text;
static size_t length;
static u64 total;

#define SCAN(output, bytes, count)                      \
  _Pragma ("ncx speculate") for (int i = 0; i < N; i++) \
  {                                                     \
    output;                                             \
    u64 v = i;                                          \
    for (size_t k = 0; k < (count); k++)                \
      v = stretch (v + (bytes)[k], 20);                 \
    total = total * 7 + v;                              \
  }

static __attribute__ ((noipa)) void
print (const char *bytes)
{
  SCAN ((printf ("%d,", i), fflush (stdout)), bytes, 300) /* { dg-profile { here | .guesses_kept > 50 and .logged_accesses < 2 * .guesses_kept } } */
}

int
main (void)
{
  FILE *file = fmemopen (buffer, SIZE, "w");
  SCAN ((fprintf (file, "%d,", i), fflush (file)), buffer, 300) /* { dg-profile { here | .guesses_dropped > 0 } } */

  file = open_memstream (&text, &length);
  fflush (file);
  SCAN ((fprintf (file, "%d,", i), fflush (file)), text, length) /* { dg-profile { here | .guesses_dropped > 0 } } */

  int fd = fileno (tmpfile ());
  if (ftruncate (fd, SIZE) != 0)
    return 1;
  const char *map = mmap (NULL, SIZE, PROT_READ, MAP_SHARED, fd, 0);
  SCAN (total += write (fd, "abc", 3), map, 300) /* { dg-profile { here | .guesses_dropped > 0 } } */

  print (buffer);
  FILE *saved = stdout;
  stdout = fmemopen (buffer, SIZE, "w");
  fputs ("moved", stdout);
  print (buffer);
  stdout = saved;

  int terminal = dup (STDOUT_FILENO);
  lseek (fd, 0, SEEK_SET);
  print (map);
  dup2 (fd, STDOUT_FILENO);
  print (map);
  dup2 (terminal, STDOUT_FILENO);

  static char lent[SIZE];
  setvbuf (stdout, lent, _IOFBF, SIZE);
  print (lent);

  static char read_ahead[128];
  file = tmpfile ();
  setvbuf (file, read_ahead, _IOFBF, sizeof read_ahead);
  for (int i = 0; i < SIZE; i++)
    fprintf (file, "%d\n", i);
  rewind (file);
  SCAN (total += getc (file) + getc (file) + getc (file), read_ahead, 128)
  show (&total, 1);
}
