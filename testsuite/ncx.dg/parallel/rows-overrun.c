/* A subscript from data that leaves the rows of a reduction is an error.  */
/* { dg-runs "threads=3" } */
/* { dg-status 1 } */
/* { dg-stderr "rows-overrun.c:22: ncx: error: .*outside the rows that 'reduction' names" } */

enum
{
  N = 500,
  SIDE = 4
};

int table[SIDE][SIDE + 1], *count[SIDE], bin[N] = { [N / 2] = SIDE };

int
main (void)
{
  for (int k = 0; k < SIDE; k++)
    count[k] = table[k];
  int **rows = count;
#pragma ncx parallel reduction(+: rows[:SIDE][:SIDE])
  for (int i = 0; i < N; i++)
    rows[i % SIDE][bin[i]]++;
  return 0;
}
