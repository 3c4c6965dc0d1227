int
element (const int *values, int index)
{
  return values[index];
}
