/* Differences that a loop may never read do not stop the spreading: the other
   ranks take rank 0's values, and keep their own pointers.  */
/* { dg-same-as gcc } */
/* { dg-runs ranks } */

#include <stdio.h>

enum
{
  N = 20000,
  LONG = 1000000
};

/* The rank comes first.  */
extern int ncx_world[] __attribute__ ((weak));

static struct
{
  double mass;
  const int *local;
  long junk;
} bodies[N];
static long early[N], late[LONG];

int
main (void)
{
  int rank = ncx_world ? ncx_world[0] : 0, one = 1;
  long sum = 0;

  for (int i = 0; i < N; i++)
    bodies[i].mass = i, bodies[i].local = &one, bodies[i].junk = early[i] = rank;
#pragma ncx field(early[:N], late[:LONG])
  for (int i = 0; i < LONG; i++)
    late[i] = i < N ? rank : 1; /* Those turn stale before the loops.  */
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 1 } } */
    early[i] += (long)bodies[i].mass;
#pragma ncx parallel
  for (int i = 0; i < LONG; i++) /* { dg-profile { here | .spread == 1 } } */
    sum += late[i];
  for (int i = 0; i < N; i++)
    sum += early[i] + *bodies[i].local;
  printf ("%ld\n", sum);
  return 0;
}
