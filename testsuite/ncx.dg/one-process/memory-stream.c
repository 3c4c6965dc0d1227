/* A stream on memory sees what a loop writes while it is open.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=3" } */

#include <stdio.h>

enum
{
  N = 100000
};

static char text[N];

int
main (void)
{
  FILE *file = fmemopen (text, N, "r");
  long sum = 0;

#pragma ncx parallel
  for (int i = 0; i < N; i++)
    text[i] = 'a' + i % 26;
  for (int letter; (letter = getc (file)) != EOF;)
    sum += letter;
  printf ("%ld\n", sum);
  return fclose (file);
}
