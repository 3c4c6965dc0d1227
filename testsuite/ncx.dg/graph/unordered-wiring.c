/* Which place an equation assigns must be known when the step begins.  */
/* { dg-runs "threads=2" } */
/* { dg-status 1 } */
/* { dg-stderr {wiring.c:15: .*equation at \S*wiring.c:16 assigns} } */

static int x[10], to[10];

int
main (void)
{
#pragma ncx graph unordered
  for (int t = 0; t < 1; t++)
    for (int i = 0; i < 10; i++)
      {
        x[to[i]] = i;
        to[i] = 9 - i;
      }
  return 0;
}
