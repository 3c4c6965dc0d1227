/* The program's own threads run on every rank, and their output and changes
   to files still happen once.  */
/* { dg-same-as gcc } */
/* { dg-additional-options "-pthread -fopenmp" } */
/* { dg-runs ranks } */

#include "support/agree.h"

#include <pthread.h>
#include <time.h>

static FILE *shared;

static void *
work (void *name)
{
  FILE *own = fopen (name, "a");

  for (int i = 0; i < 2000; i++)
    fputs ("the same line\n", shared);
  fputs (name, own);
  fclose (own);
  puts ("done");
  return NULL;
}

int
main (void)
{
  pthread_t first, second;

  shared = fopen ("shared", "a");
  pthread_create (&first, NULL, work, "first");
  pthread_create (&second, NULL, work, "second");
  work ("main");
  pthread_join (first, NULL);
  pthread_join (second, NULL);
  SHOW (ftell (shared));

#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 3000; i++)
    if (time (NULL) > 0)
      fputs ("from a team\n", shared);
  SHOW (ftell (shared));
  SHOW (fclose (shared));
  return 0;
}
