/* Inlining a function that ignores a pointer to rows of variable length.  */
/* { dg-options "-O0 -fchecking=2" } */

static void
mark (int n, int (*unused)[n], int (*rows)[n])
{
  for (int i = 0; i < n; i++) /* { dg-optimized "runs in parallel" } */
    rows[i][1] = 1;
}

void
run (int n, int (*a)[n], int (*b)[n])
{
#pragma ncx parallel
  mark (n, a, b);
}
