/* What speculation takes for its own: the handlers of faults, which another
   thread keeps changing, and standard output, whose file is mapped.  */
/* { dg-same-as gcc } */
/* { dg-runs "threads=2" } */
/* { dg-additional-options "-pthread" } */

#include "../speculate/support/work.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum
{
  N = 2000
};
static atomic_bool is_over;

static void *
toggle (void *surprises)
{
  while (!is_over)
    {
      *(long *)surprises += signal (SIGBUS, SIG_IGN) != SIG_DFL;
      *(long *)surprises += signal (SIGBUS, SIG_DFL) != SIG_IGN;
    }
  return NULL;
}

static __attribute__ ((noipa)) u64
echo (const char *text)
{
  u64 total = 0;
#pragma ncx speculate
  for (int i = 1; i < N; i++) /* { dg-profile { here | .guesses_kept > 0 } } */
    {
      u64 x = i;
      for (int k = 0; k < 900; k++)
        x = x * 33 + text[k % i + (i > 900 ? i - 900 : 0)];
      total += x;
      putchar ('a' + total % 26);
    }
  return total;
}

int
main (void)
{
  static const char zeros[N];
  long surprises = 0;
  pthread_t thread;
  setbuf (stdout, NULL);
  pthread_create (&thread, NULL, toggle, &surprises);
  u64 total = echo (zeros);
  is_over = 1;
  pthread_join (thread, NULL);

  int output = dup (STDOUT_FILENO), file = fileno (tmpfile ());
  if (dup2 (file, STDOUT_FILENO) < 0 || ftruncate (file, N))
    return 1;
  total += echo (mmap (NULL, N, PROT_READ, MAP_SHARED, file, 0));
  dprintf (output, "\n%ld %llx\n", surprises, (unsigned long long)total);
}
