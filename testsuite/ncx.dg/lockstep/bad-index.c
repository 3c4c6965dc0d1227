void
skip (int *a, int n)
{
#pragma ncx lockstep /* { dg-error "assigns the index 'i'" } */
  for (int i = 0; i < n; i++)
    a[i++] = 0; /* { dg-note "here" } */
}
