/* A time loop of one nest, and then two nests in a row.  */

#include "../../mpi/support/hash.h"

static unsigned u[3000], v[3000];

int
main (int argc, char **argv)
{
  unsigned *to = u, *from = v;
  int n = 3000 - argc;
#pragma ncx parallel
  for (int t = 0; t < 6; t++)
    {
      unsigned *old = from;
      for (int i = 1; i < n; i++)
        to[i] = from[i - 1] * 3 + from[i] / 2 + i;
      from = to, to = old;
    }
  print_hash ("steps", v, sizeof v);
#pragma ncx parallel
  {
    for (int i = 1; i < n; i++)
      to[i] += from[i - 1] / 2;
    for (int i = 1; i < n; i++)
      from[i] += to[i - 1] * 3;
  }
  print_hash ("pair", v, sizeof v);
  return 0;
}
