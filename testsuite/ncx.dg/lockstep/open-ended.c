/* In a callee, the round in which a `for (;;)' stores cannot be told.  One
   that only computes is fine.  */

static int a[1000];

static void
settle (int i)
{
  for (int k = 0;; k++)
    if (a[i + k] > 0)
      {
        a[i] = k;
        break;
      }
}

static int
halve (int x)
{
  for (;; x /= 2)
    if (x < 10)
      return x;
}

void
run (void)
{
#pragma ncx lockstep /* { dg-error "a loop with no condition" } */
  for (int i = 0; i < 500; i++)
    settle (i);
#pragma ncx lockstep /* { dg-bogus "cannot compile" } */
  for (int i = 0; i < 500; i++)
    a[i] = halve (a[i + 1]);
}
