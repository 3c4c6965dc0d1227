/* What cannot be given lockstep's meaning is an error.  */

#include <stdio.h>
#include <string.h>

int unseen (int *);

void
calls (int *a, int n)
{
#pragma ncx lockstep /* { dg-error "it calls 'unseen'" } */
  for (int i = 0; i < n; i++)
    a[i] = unseen (a); /* { dg-note "the call is here" } */
#pragma ncx lockstep   /* { dg-error "it calls 'printf'" } */
  for (int i = 0; i < n; i++)
    printf ("%d", i);
#pragma ncx lockstep /* { dg-error "inside a library call" } */
  for (int i = 1; i < n; i++)
    memmove (a + i, a + i - 1, n);
}

int
exits (int *a, int n)
{
#pragma ncx lockstep /* { dg-error "cannot be counted" } */
  for (int i = 0; i < n; i++)
    {
      if (a[i])
        return 1;
      a[i] = 1;
    }
#pragma ncx lockstep /* { dg-error "cannot be counted" } */
  for (int i = 1; i < n; i *= 2)
    a[i] = 0;
#pragma ncx lockstep /* { dg-error "may leave it" } */
  for (int i = 0; i < n; i++)
    if (i > 9)
      return 1;
#pragma ncx lockstep /* { dg-error "never goes round" } */
  for (int i = 0; i < n; i++)
    return 2;
  return 0;
}

void
others (volatile int *v, int *a, int n)
{
#pragma ncx lockstep /* { dg-error "a volatile access" } */
  for (int i = 0; i < n; i++)
    v[i] = 0;
#pragma ncx lockstep /* { dg-error "it contains another" } */
  for (int i = 0; i < n; i++)
    {
      a[i] = 0;
#pragma ncx lockstep
      for (int j = 0; j < n; j++)
        a[j]++;
    }
}
