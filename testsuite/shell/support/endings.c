/* Fill mapped files, and end in the way that the argument names.  One file is
   left in the middle of an elimination.  Where ranks could part, some come two
   seconds late.  */

#include <assert.h>
#include <fcntl.h>
#include <ncx.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum
{
  N = 50021,
  SIDE = 150,
  STEPS = 21
};

#ifdef __NCX__
extern int ncx_world[]; /* The rank comes first.  */
#else
static int ncx_world[1];
#endif

static const char *how;
static int *field, *array, *by_hand;

static bool
is (const char *name)
{
  return !strcmp (how, name);
}

static void *
map_by_hand (const char *path, size_t size)
{
  int fd = open (path, O_RDWR | O_CREAT, 0644);

  if (ftruncate (fd, (off_t)size) != 0)
    abort ();
  return mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

#ifndef __NCX__
#define ncx_map map_by_hand
#endif

/* These calls are each rank's own.  Since the function is said to touch no
   memory, ranks neither gather data for it nor pass a poll.  */

long own_call (long number, ...) __asm__("syscall") __attribute__ ((const));
static volatile long outcome;

static void
lag_if (bool is_late)
{
  static struct timespec lengths[] = { { 0 }, { .tv_sec = 2 } };
  static const long all_signals = -1;

  outcome = own_call (SYS_ppoll, 0, 0, &lengths[is_late], &all_signals,
                      sizeof all_signals);
}

static void
eliminate (double (*a)[SIDE])
{
#pragma ncx field(a[:SIDE][:SIDE]) distribute(cyclic, *)
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      a[i][j] = (i * 31 + j * j) % 53 / 1024.0;
  for (int k = 0; k < STEPS; k++)
    {
#pragma ncx parallel
      for (int i = k + 1; i < SIDE; i++)
        for (int j = k + 1; j < SIDE; j++)
          a[i][j] -= a[i][k] * a[k][j];
    }
}

static void
store_last (void)
{
  field[N - 1] = array[N - 1] = by_hand[N - 1] = N;
}

static void *
store_and_exit (void *late)
{
  lag_if (late);
  store_last ();
  exit (3);
}

/* Send the signal NUMBER to RANK alone, as if from another process.  */

static void
get_signal (int rank, int number)
{
  static const siginfo_t info = { .si_code = SI_QUEUE };

  outcome = own_call (SYS_rt_sigqueueinfo, own_call (SYS_getpid),
                      ncx_world[0] == rank ? number : 0, &info);
}

static void
end_on_thread (void)
{
  pthread_t thread;
  bool is_late = is ("thread") == (ncx_world[0] != 0);

  if (is ("team"))
    {
#pragma omp parallel num_threads(2)
      if (omp_get_thread_num () == 1)
        store_and_exit (ncx_world[0] != 0 ? &thread : NULL);
    }
  pthread_create (&thread, NULL, store_and_exit, is_late ? &thread : NULL);
  pthread_join (thread, NULL);
}

int
main (int argc, char **argv)
{
  double (*matrix)[SIDE] = ncx_map ("matrix.bin", SIDE * sizeof *matrix);

  how = argv[argc - 1];
  field = ncx_map ("field.bin", N * sizeof (int));
  array = ncx_map ("array.bin", N * sizeof (int));
  by_hand = map_by_hand ("by-hand.bin", N * sizeof (int));

#pragma ncx field(field[:N], by_hand[:N])
#pragma ncx parallel
  for (int i = 0; i < N - 1; i++)
    field[i] = array[i] = by_hand[i] = i + 1;

  bool is_late = ncx_world[0] != 0 && (is ("raise") || is ("assert"));
  bool is_signalled = is ("signal") || is ("other-signal");
  bool is_killed = is ("kill"), is_right = is ("return");
  bool is_raised = is ("raise"), is_asserted = is ("assert");
  int victim = is ("signal") ? 0 : 1;
  if (!is ("thread") && !is ("late-thread") && !is ("team"))
    store_last ();
  eliminate (matrix);

  lag_if (is_late || (is_signalled && ncx_world[0] == 2));
  assert (!is_asserted);
  if (is_raised)
    raise (SIGTERM);
  if (is_killed)
    usleep (1);
  if (is_signalled || is_killed)
    {
      get_signal (victim, is_killed ? SIGKILL : SIGTERM);
      pause ();
    }
  if (is ("exit"))
    exit (0);
  if (is ("_exit"))
    _exit (0);
  if (is ("quick_exit"))
    quick_exit (0);
  if (is ("pthread_exit"))
    pthread_exit (NULL);
  if (is ("kernel"))
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        assert (field[i] < N);
      field[0] = 0;
    }
  if (!is_right)
    end_on_thread ();
  return 0;
}
