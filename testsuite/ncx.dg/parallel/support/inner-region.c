void
fill (int *row, int n, int value)
{
#pragma ncx parallel
  for (int j = 0; j < n; j++)
    row[j] = value + j;
}
