/* Goes wrong in the way that its argument names.  Only a test may look at
   its rank.  */

#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum
{
  N = 100000
};

extern struct
{
  int rank;
} ncx_world;

static int a[N];
#pragma ncx field(a[:N])

static void *
leave (void *unused)
{
  printf ("leaving");
  exit (6);
  return unused;
}

/* Only rank 0 can open it for a thread.  */

static void *
use_output (void *semaphore)
{
  FILE *volatile file = fopen ("/dev/null", "w");

  if (!semaphore)
    a[0] = file->_flags;
  else if (file)
    sem_post (semaphore);
  return NULL;
}

static void
wait_for_output (void)
{
  pthread_t thread;
  sem_t opened;

  sem_init (&opened, 0, 0);
  pthread_create (&thread, NULL, use_output, &opened);
  sem_wait (&opened);
  pthread_join (thread, NULL);
}

static void
in_thread (void *(*run) (void *))
{
  pthread_t thread;

  pthread_create (&thread, NULL, run, NULL);
  pthread_join (thread, NULL);
}

static int
recurse (volatile char *outer)
{
  volatile char frame[4096] = { *outer };

  return *outer ? 0 : recurse (frame) + frame[1];
}

static void
fill (int bad)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    {
      assert (i != bad);
      a[i] = i;
    }
}

/* With this mark, a call of the function gathers nothing.  */
void *library_malloc (size_t size) __asm__("__libc_malloc");
const char library_mark __asm__("ncx.built.__libc_malloc") = 1;

/* MPI may have left much of the C library's heap free.  */

static void
exhaust_memory (void)
{
  setrlimit (RLIMIT_AS, &(struct rlimit){ 1 << 20, 1 << 20 });
  while (library_malloc (16 << 10))
    continue;
}

int
main (int argc, char **argv)
{
  const char *fault = argv[argc - 1];
  int is_odd_one = ncx_world.rank == 1;
#define WHEN(name) if (strcmp (fault, name) == 0)
#define ALONE(name) if (is_odd_one && strcmp (fault, name) == 0)

  for (int step = 0; step < 5000; step++)
    time (NULL); /* clock */

  ALONE ("crash") raise (SIGSEGV);
  ALONE ("overflow") recurse (&(char){ 0 });
  ALONE ("kill") raise (SIGKILL);
  ALONE ("assert") assert (!"alone");
  WHEN ("assert-all") assert (!"together");
  WHEN ("kernel") fill (N - 1);
  ALONE ("return") return 0;
  ALONE ("branch") clock (); /* branch */
  WHEN ("lost") fill (-1), fill (-1), a[0]++;
  ALONE ("lost") fill (-2), a[N / 2]++;
  WHEN ("misled") in_thread (use_output);
  WHEN ("starved") wait_for_output ();
  WHEN ("thread-exit") in_thread (leave);
  WHEN ("_exit") _exit (5);
  WHEN ("slow") system ("sleep 2");
  ALONE ("memory") exhaust_memory ();
  WHEN ("memory")
  for (int i = 0; i < 500; i++)
    fopen ("/dev/null", "r");

  /* Rank 0 needs no reply here, so it could run far ahead.  */
  for (int step = 0; step < 20000; step++)
    time (NULL); /* later */
  fclose (fopen ("finished", "w"));
  return 0;
}
