/* Functions that callees.c of the folder above knows only by their names.  */

struct pair
{
  unsigned low, high;
};

unsigned calls;

struct pair
split (unsigned x)
{
  return (struct pair){ x % 1000, x / 1000 };
}

void
fill_two (unsigned *to, const unsigned *table, int i)
{
  to[0] = table[i % 3];
  to[1] += to[0] + i;
}

unsigned
square (unsigned x)
{
  return x * x;
}

unsigned
counted (unsigned x)
{
  return x + calls++;
}
