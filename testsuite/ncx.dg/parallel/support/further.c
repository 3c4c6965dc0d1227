/* Functions that callees.c of this folder knows only by their names.  */

unsigned weights[29] = { 4, 8, 15, 16, 23, 42 };

unsigned
weight (unsigned x)
{
  return weights[x % 29];
}

unsigned
tick (void)
{
  return weights[0]++;
}
