/* At -O2 the kernel is vectorised, which the user's loop is not.  */
/* { dg-final { scan-assembler {mulpd|fmul\tv} } } */

void
run (int n, double (*u)[n], double (*v)[n])
{
#pragma ncx parallel
  for (int i = 1; i < n - 1; i++) /* { dg-optimized "runs in parallel" } */
    for (int j = 1; j < n - 1; j++) /* { dg-optimized "loop vectorized" } */
      v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
  /* { dg-bogus "versioned for vectorization" .-2 } */
}

int
largest_marked (int n, const int *marks)
{
  int largest = -1;
#pragma ncx parallel
  for (int i = 0; i < n; i++) /* { dg-optimized "'largest' is a maximum" } */
    if (marks[i] && i > largest) /* { dg-optimized "loop vectorized" .-1 } */
      largest = i;
  return largest;
}
