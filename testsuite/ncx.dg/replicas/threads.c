/* Loops are spread after threads that leave all ranks alike, and not after
   those that don't.  */
/* { dg-additional-options "-pthread" } */
/* { dg-runs ranks } */
/* { dg-output "^0 wrong\n$" } */
/* { dg-stderr {^ncx: note: [^\n]*: threads have left the ranks with different data\n$} } */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  N = 20000
};

static pthread_t threads[2];
static int *values;
static long mark;

static void *
add (void *first)
{
  for (int i = *(int *)first; i < N; i += 2)
    values[i]++;
  return NULL;
}

static void *
leave_mark (void *first)
{
  if (*(int *)first == 0)
    mark = syscall (SYS_gettid);
  return add (first);
}

int
main (void)
{
  int firsts[] = { 0, 1 }, wrong = 0;

  values = calloc (N, sizeof *values);
  for (int round = 0; round < 4; round++)
    {
      for (int k = 0; k < 2; k++)
        pthread_create (&threads[k], NULL, round < 3 ? add : leave_mark, &firsts[k]);
      for (int k = 0; k < 2; k++)
        pthread_join (threads[k], NULL);
#pragma ncx parallel
      for (int i = 0; i < N; i++) /* { dg-profile { here | .spread == 3 } } */
        values[i]++;
    }
  for (int i = 0; i < N; i++)
    wrong += values[i] != 8;
  printf ("%d wrong\n", wrong);
  return mark == 0;
}
