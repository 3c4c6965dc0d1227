/* Each race stands beside a like loop that has none.  */
/* { dg-additional-options "--ncx-openmp --ncx-quiet" } */

double a[100], b[100][100], shared;
static double own;
#pragma omp threadprivate(own)

void
scalars (int n, double *p)
{
  double t, sum = 0;
  int i, j;
#pragma omp parallel for
  for (i = 0; i < n; i++) /* { dg-warning "data race under OpenMP" } */
    {
      t = p[i]; /* { dg-note "one iteration writes 't'" } */
      p[i] = t * t;
    }
#pragma omp parallel for private(t) reduction(+ \
                                              : sum)
  for (i = 0; i < n; i++)
    {
      own = t = p[i];
      sum += t;
#pragma omp critical(name)
      shared += t;
    }
#pragma omp parallel for
  for (i = 0; i < n; i++) /* { dg-warning "data race" } */
    for (j = 0; j < n; j++)
      b[i][j] = 0;
#pragma omp parallel for collapse(2)
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++)
      b[i][j] = 0;
#pragma omp parallel
  {
    double mine = 0;
#pragma omp for
    for (i = 0; i < n; i++)
      mine += p[i];
#pragma omp for
    for (i = 0; i < n; i++) /* { dg-warning "data race" } */
      sum += mine;
  }
}

void
arrays (int n, double *p)
{
#pragma omp parallel for
  for (int i = 0; i < n; i++) /* { dg-warning "data race" } */
    p[i] /* { dg-note "one iteration writes" 0 } */
        = p[i + 1]; /* { dg-note "another reads" 0 } */
#pragma omp parallel for
  for (int i = 0; i < n; i += 2)
    p[i] = p[i + 1];
#pragma omp parallel for
  for (int i = 0; i < 50; i++)
    a[i] = a[i + 50];
#pragma omp parallel for
  for (int i = 0; i < 3; i++)
    a[i] = a[i + 3];
#pragma omp parallel for
  for (int i = 0; i < n; i++) /* { dg-warning "data race" } */
    for (int j = 0; j < n; j++)
      a[j] += b[i][j];
#pragma omp parallel for
  for (int i = 0; i < 10; i++)
    for (int j = 10 * i; j < 10 * i + 10; j++)
      a[j] += b[i][j];
#pragma omp parallel for ordered(1)
  for (int i = 1; i < n; i++)
    {
#pragma omp ordered depend(sink \
                           : i - 1)
      a[i] = a[i - 1];
#pragma omp ordered depend(source)
    }
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    if (i == 3)
      shared = a[i];
}
