/* Only a call that may reach all of a field gathers it, and the profile puts
   that down to its line.  */
/* { dg-same-as gcc } */
/* { dg-additional-sources "support/element.c" } */
/* { dg-runs ranks "ranks=2 -O0" "ranks=2 -flto" } */
/* { dg-stdin support/input.txt } */
/* { dg-profile { [.. | objects | select(.line? and .gathers > 0)] | length == 5 } } */

#include "support/agree.h"

#include <search.h>
#include <stdarg.h>
#include <string.h>

enum
{
  N = 100000
};

int element (const int *values, int index);

static int a[N];
static char text[N];
#pragma ncx field(a[:N], text[:N])

static void
stir (void)
{
#pragma ncx parallel
  for (int i = 0; i < N - 1; i++) /* { dg-profile { here | .spread >= 6 } } */
    {
      a[i] = (a[i] * 31 + i) % 1000;
      text[i] = 'a' + a[i] % 26;
    }
}

static void
say (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  vprintf (format, args); /* { dg-profile { here | .gathers > 0 } } */
  va_end (args);
}

/* It spreads the field while the library is walking it.  */

static int
differs (const void *key, const void *value)
{
  int was = *(const int *)value;

  if (value == a + 2)
    stir ();
  return was != *(const int *)key; /* { dg-profile { here | .gathers > 0 } } */
}

int
main (void)
{
  int (*volatile pointer) (const int *, int) = element;
  size_t count = N - 1;

  stir ();
  SHOW (element (a, N - 2) + pointer (a, 1));
  SHOW (scanf ("%d", &a[N / 2]));
  SHOW (strlen ("elsewhere") + a[N / 2]);
  stir ();
  SHOW (strlen (text)); /* { dg-profile { here | .gathers > 0 } } */
  stir ();
  say ("%d %Lg %f %s\n", 1, 2.0L, 3.0, text + N - 20);
  stir ();
  lsearch (&(int){ -1 }, a, &count, sizeof *a, differs); /* { dg-profile { here | .gathers > 0 } } */
  stir ();
#pragma ncx once /* { dg-profile { here | .gathers > 0 } } */
  printf ("%d\n", a[N - 2]);
  stir ();
  SHOW (digest (a, sizeof a));
  return 0;
}
