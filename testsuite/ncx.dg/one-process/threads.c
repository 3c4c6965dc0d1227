/* A thread that uses files makes rank 0 go on alone, and all happens once.  */
/* { dg-output "^done\ndone\ndone\n\[0-9]+: 84000\n\[0-9]+: 120000\n\[0-9]+: 0\n$" } */
/* { dg-stderr "^ncx: note: rank 0 goes on alone \[^\n]*\n$" } */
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
