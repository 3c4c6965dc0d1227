/* The address sanitizer's readings of the clock stay on their rank, but those
   that it passes on for the program must be the same on all.  */
/* { dg-same-as gcc } */
/* { dg-runs "-fsanitize=address ranks=2 threads=1 ASAN_OPTIONS=detect_leaks=0" } */

#include <stdio.h>
#include <time.h>

static long stamps[999];

int
main (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
#pragma ncx parallel
  for (int i = 0; i < 999; i++) /* { dg-profile { here | .spread == 1 } } */
    stamps[i] = now.tv_nsec;
  printf ("%d\n", stamps[0] == stamps[998]);
  return 0;
}
