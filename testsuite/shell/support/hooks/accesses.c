/* Each case spreads an object, uses it in one way, and says how many bytes
   that should announce.  */

#define _GNU_SOURCE
#include "mock.h"

#include <math.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASE(object, bytes, ...)                                              \
  do                                                                          \
    {                                                                         \
      mock_spread (&(object), sizeof (object));                               \
      long value = (__VA_ARGS__);                                             \
      mock_expect (bytes, __LINE__);                                          \
      mock_spread (&(object), 0);                                             \
      printf ("%d: %ld %ld\n", __LINE__, value,                               \
              checksum (&(object), sizeof (object)));                         \
    }                                                                         \
  while (0)

struct record
{
  int key;
  unsigned low : 3, high : 9;
  _Complex float wave;
  int rest[6];
};

extern int table[100];
int element (const int *values, int index) __attribute__ ((pure));

static int a[1000];
static struct record records[10];
static char text[64] = "12 34 some text";
static volatile int five = 5;

static long
checksum (const void *data, size_t size)
{
  long sum = 0;

  for (const unsigned char *byte = data; size--; byte++)
    sum = (sum * 31 + *byte) % 1000003;
  return sum;
}

static int
by_value (struct record record)
{
  return record.key + record.rest[5];
}

/* It spreads the place that its result goes to.  */

static struct record
respread (void)
{
  mock_spread (records, sizeof records);
  return (struct record){ .key = 77 };
}

static struct record
first_record (void)
{
  return records[0];
}

static int
through_asm (void)
{
  __asm__("" : "+m"(a[1]) : "m"(a[2]));
  return 0;
}

static int
after_longjmp (void)
{
  jmp_buf back;

  if (setjmp (back))
    return a[five];
  a[6] = element (a, 7);
  longjmp (back, 1);
}

static int
compare (const void *first, const void *second)
{
  return *(const int *)second - *(const int *)first;
}

static void
operands (void)
{
  int local[50] = { 1, 2, 3, 4, 5, 6 };

  CASE (a, 4, a[five]);
  CASE (a, 8, a[five] += a[9]);
  CASE (local, 4, local[five]++);
  CASE (table, 4, table[five] = 3);
  CASE (records, 2, records[five].high = 300);
  CASE (records, 1, records[five].low++);
  CASE (records, 4, __imag__ records[2].wave = 2);
  CASE (records, 2 * sizeof *records, (records[0] = records[five], 0));
  CASE (records, sizeof *records, by_value (records[five]));
  CASE (records, sizeof *records, (records[3] = respread (), 0));
  CASE (records, sizeof *records, first_record ().high);
  CASE (a, 4, atomic_fetch_add ((_Atomic int *)&a[five], 2));
  CASE (a, 8, __atomic_compare_exchange_n (a + 1, a + 2, 9, 0, 5, 5));
  CASE (a, 8, through_asm ());
  CASE (a, 12, after_longjmp ());
}

static void
calls (void)
{
  int (*volatile callee) (const int *, int) = element;
  double (*volatile inert) (double) = cos;

  CASE (a, 4, element (a, five));
  CASE (a, 4, callee (a, five));
  CASE (a, 0, inert (0) + sqrt (five) + rand () % 1);
  CASE (a, sizeof a, mock_foreign_sum (a, 10));
  CASE (a, sizeof a, (callee = mock_foreign_sum) (a, 10));
  CASE (a, sizeof a, (qsort (a, 10, sizeof *a, compare), 0));
  CASE (a, 6, sscanf (text, "%d %hd", &a[five], (short *)&a[8]));
  CASE (a, 4, frexp (five, &a[3]) > 0);
  CASE (a, 0, snprintf (NULL, 0, "%p", (void *)a) > 0);
  CASE (a, 0, strlen (text));
  CASE (text, sizeof text, strlen (text + 3));
  CASE (text, sizeof text, printf ("%d %s\n", 1, text));
  CASE (text, sizeof text, atoi (text));
  CASE (a, 24, memcpy (a + 20, a + 1, 12) == a + 20);
  CASE (a, 24, memmove (a + 1, a, five * sizeof *a) == a + 1);
  CASE (a, 40, (int *)mempcpy (a + 50, a, five * sizeof *a) - a);
  CASE (a, 2000, memset (a + 300, 1, 2000) == a + 300);
}

/* The second pass finds its windows open as far as the first one went.  */

static long
twice (int first, int end, int step, int longer)
{
  long sum = 0;

  for (int pass = 0; pass < 3; pass++, end += pass == 2 ? longer : 0)
    for (int i = first; i < end; i++)
      sum += a[500 + i * step]++;
  return sum;
}

static long
test_last (int count)
{
  long sum = 0;

  for (int pass = 0; pass < 3; count += pass++)
    {
      const int *at = a;
      do
        sum += *at;
      while (++at < a + count);
    }
  return sum;
}

static long
some (int count)
{
  long sum = 0;

  for (int pass = 0; pass < 2; pass++)
    for (int i = 0; i < count; i++)
      if (i % 2)
        sum += a[i];
  return sum;
}

/* The first bound is invariant; the loop itself changes the second.  */

static long
bounds_in_memory (const int *bound)
{
  long sum = 0;

  for (int i = 0; i < *bound; i++)
    sum += a[i];
  for (int i = 0; i < *bound; i++)
    sum += a[i] /= 2;
  return sum;
}

static void
loops (void)
{
  for (int i = 0; i < 1000; i++)
    a[i] = i * i;
  CASE (a, 0, twice (five, five, 1, 0));
  CASE (a, 400, twice (0, 20 * five, 1, 0));
  CASE (a, 404, twice (0, 20 * five, 1, 1));
  CASE (a, 404, twice (0, 20 * five, -1, 1));
  CASE (a, 404, twice (0, 20 * five, 3, 1));
  CASE (a, 204, test_last (10 * five));
  CASE (a, 200, some (20 * five));
  CASE (a, 400, (a[10] = 100, bounds_in_memory (a + 10)));
}

int
main (void)
{
  for (int i = 0; i < 1000; i++)
    a[i] = i * 7 % 100;
  operands ();
  calls ();
  loops ();
  return 0;
}
