/* Regions walk a mapped field in pieces, whatever its distribution, and leave
   the file as one process would.  Rows do not end where pages do.  */
/* { dg-runs "threads=3" "ranks=2 threads=2" "ranks=3 threads=1" } */
/* { dg-env NCX_MEMORY=256K } */
/* { dg-same-as gcc } */
/* { dg-profile { [.lines[].gathers // 0] | add == 0 } } */

#include "support/mapped.h"

enum
{
  ROWS = 301,
  COLUMNS = 707
};

typedef double row[COLUMNS];

static void
relax (row *u, row *v)
{
#pragma ncx parallel
  for (int t = 0; t < 2; t++)
    {
      for (int i = 1; i < ROWS - 1; i++) /* { dg-profile { here | .pieces > 2 * .calls } } */
        for (int j = 1; j < COLUMNS - 1; j++)
          v[i][j] = u[i - 1][j] + u[i + 1][j] - u[i][j - 1] + u[i][j + 1] + j;
      row *old = u;
      u = v;
      v = old;
    }
}

static void
report (row *u)
{
  double most = -1;
  int where = 0;

#pragma ncx parallel
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      if (u[i][j] > most)
        {
          most = u[i][j];
          where = i * COLUMNS + j;
        }
  printf ("%g at %d, %g\n", most, where, u[ROWS / 2][5]);
}

/* One file holds a count that is in no field, and two fields.  */

static long *
open_grids (row **u, row **v)
{
  long *visits = ncx_map ("grids", sizeof *visits + 2 * ROWS * sizeof (row));

  if (!visits)
    abort ();
  *u = (row *)(visits + 1);
  *v = *u + ROWS;
  printf ("visit %ld\n", ++*visits);
  return visits;
}

int
main (void)
{
  row *u, *v;
  long *file = open_grids (&u, &v);
#pragma ncx field(u[:ROWS][:COLUMNS], v[:ROWS][:COLUMNS])

  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      u[i][j] += i * j % 17, v[i][j] += i;
  relax (u, v);
  report (u);
  if (ncx_unmap (file) != 0)
    abort ();

  file = open_grids (&u, &v);
#pragma ncx field(u[:ROWS][:COLUMNS], v[:ROWS][:COLUMNS]) distribute(cyclic(9), *)
  relax (u, v);
  report (u);
  if (ncx_unmap (file) != 0)
    abort ();

  /* This time the program ends without unmapping.  */
  open_grids (&u, &v);
#pragma ncx field(u[:ROWS][:COLUMNS], v[:ROWS][:COLUMNS]) distribute(*, block)
  relax (u, v);
  report (u);
  return 0;
}
