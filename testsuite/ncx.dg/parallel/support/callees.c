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

extern unsigned weight (unsigned x), tick (void);
unsigned scale = 3, shift = 5, mask = 255, bias = 9;

unsigned
weighed (unsigned x)
{
  return ((x * scale << shift) & mask) + bias;
}

unsigned
relayed (unsigned x)
{
  return weight (x + 28) + scale;
}

unsigned
relayed_count (unsigned x)
{
  return x + tick ();
}
