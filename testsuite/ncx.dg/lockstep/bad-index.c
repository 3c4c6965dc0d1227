void
skip (int *a, int n)
{
#pragma ncx lockstep /* { dg-error "assigns the index 'i'" } */
  for (int i = 0; i < n; i++)
    a[i++] = 0; /* { dg-note "here" } */
}

void
leave (int *a, int n)
{
#pragma ncx lockstep /* { dg-error "leave it by 'break'" } */
  for (int i = 0; i < n; i++)
    {
      if (i > 9)
        break; /* { dg-note "use 'continue'" } */
      a[i] = 0;
    }
}
