/* Directives that stand before the wrong thing.  */

#pragma ncx parallel /* { dg-error "among the statements of a function" } */

void
f (int n, int *a)
{
#pragma ncx parallel /* { dg-error "must be followed by a statement" } */
  int i = 0; /* { dg-note "this is a declaration" } */
#pragma ncx once /* { dg-error "must be followed by a statement" } */
  double rows[n][n], (*row)[n]; /* { dg-note "this is a declaration" } */
#pragma ncx parallel /* { dg-error "must be followed by a statement" } */
  typedef int number;
  i++;
#pragma ncx parallel /* { dg-error "must be followed by a statement" } */
  ; /* { dg-note "nothing to run" } */
  for (i = 0; i < n; i++)
    a[i] = 0;
  {
    i++;
#pragma ncx serial /* { dg-error "must be followed by a statement" } */
  }
  for (i = 0; i < n; i++)
    a[i] = 0;

#pragma ncx speculate /* { dg-error "must be followed by a loop" } */
  if (n) /* { dg-note "not one" } */
    while (n--)
      ;
#pragma ncx graph /* { dg-error "must be followed by a loop" } */
  i = 0;
  for (; i < n; i++)
    a[i] = 0;
#pragma ncx parallel independent /* { dg-error "independent' must be followed by a loop" } */
  { /* { dg-note "not one" } */
    for (i = 0; i < n; i++)
      a[i] = 0;
  }
#pragma ncx tasks /* { dg-error "a block in braces" } */
  for (int j = 0; j < n; j++)
    a[j] = 0;
#pragma ncx lockstep /* { dg-error "a 'for' loop" } */
  while (n--)
    a[n] = 0;
#pragma ncx lockstep(2) /* { dg-error "2 perfectly nested loops" } */
  for (i = 0; i < n; i++) /* { dg-note "not just another 'for' loop" } */
    {
      a[i] = 0;
      for (int j = 0; j < n; j++)
        a[i]++;
    }
#pragma ncx parallel /* { dg-error "must be followed by a statement" } */
}
