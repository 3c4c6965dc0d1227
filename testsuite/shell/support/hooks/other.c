/* Functions with hooks, in a file of their own.  */

int table[100];

int
element (const int *values, int index)
{
  return values[index];
}
