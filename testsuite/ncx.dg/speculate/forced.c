/* Loops too light to gain guess all the same under NCX_MIN_WORK=0, and meet an
   unreadable page, a zero divisor and a stale step that never ends.  */
/* { dg-same-as gcc } */
/* { dg-runs "-O0 threads=3" "-g -fchecking=2 threads=2" } */
/* { dg-prune-output "stays sequential" } */

#include "support/work.h"

#include <sys/mman.h>
#include <unistd.h>

enum
{
  N = 1000
};
static u64 out[N + 1];
static int divisors[2 * N], from[N], to[N], steps[N + 1] = { 1 };

static void
sentinel (void)
{
  size_t page = sysconf (_SC_PAGESIZE);
  char *base = mmap (NULL, 2 * page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect (base + page, page, PROT_NONE);
  int *a = (int *)(base + page) - N;
  for (int i = 0; i < N; i++)
    a[i] = i + 1;
  u64 x = 0;
#pragma ncx speculate
  for (int i = 0; x != 7 * N + 3; i++) /* { dg-profile { here | .guesses_kept == 993 } } */
    out[i] = x = 7 * a[i] + 3;
  show (out, N);
}

int
main (void)
{
  sentinel ();
  for (int i = 0; i < N; i++)
    {
      divisors[i] = N - i;
      from[i] = i;
      to[i] = i + 1;
    }
#pragma ncx speculate
  for (int i = 0; i < 2 * N; i++) /* { dg-profile { here | .guesses_kept == 999 } } */
    if ((out[i] = 5000 / divisors[i]) == 5000)
      break;
  show (out, N);

#pragma ncx speculate
  for (int i = 0; i < N; i++) /* { dg-profile { here | .guesses_kept == 1005 - 6 * $threads } } */
    out[to[i]] = out[from[i]] * 31 + i;
  show (out, N);

#pragma ncx speculate
  for (int i = 0; i < N / 20; i++) /* { dg-profile { here | .guesses_kept > 0 } } */
    {
      u64 x = i;
      for (int k = 0, step = steps[from[i]]; k < 20; k += step)
        x = x * 33 + k;
      steps[to[i]] = x % 5;
      steps[to[i]] += x != 0 || i == 0;
      out[i] = x;
    }
  show (out, N);
}
