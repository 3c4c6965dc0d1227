/* Fill three mapped files, and end in the way that the argument names.  To a
   signal or an assertion, all ranks but the first come late.  */

#include <assert.h>
#include <fcntl.h>
#include <ncx.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum
{
  N = 50021
};

extern int ncx_world[]; /* The rank comes first.  */

static int *
map_by_hand (const char *path)
{
  int fd = open (path, O_RDWR | O_CREAT, 0644);

  if (ftruncate (fd, N * sizeof (int)) != 0)
    abort ();
  return mmap (NULL, N * sizeof (int), PROT_READ | PROT_WRITE, MAP_SHARED, fd,
               0);
}

int
main (int argc, char **argv)
{
  const char *how = argv[argc - 1];
  int *field = ncx_map ("field.bin", N * sizeof (int));
  int *array = ncx_map ("array.bin", N * sizeof (int));
  int *by_hand = map_by_hand ("by-hand.bin");

#pragma ncx field(field[:N], by_hand[:N])
#pragma ncx parallel
  for (int i = 0; i < N - 1; i++)
    field[i] = array[i] = by_hand[i] = i + 1;
  field[N - 1] = array[N - 1] = by_hand[N - 1] = N;

  if (!strcmp (how, "exit"))
    exit (0);
  if (!strcmp (how, "_exit"))
    _exit (0);
  if (!strcmp (how, "quick_exit"))
    quick_exit (0);
  if (!strcmp (how, "pthread_exit"))
    pthread_exit (NULL);
  if ((!strcmp (how, "raise") || !strcmp (how, "assert")) && ncx_world[0] != 0)
    syscall (SYS_nanosleep, &(struct timespec){ .tv_sec = 2 }, NULL);
  if (!strcmp (how, "raise"))
    raise (SIGTERM);
  if (!strcmp (how, "kernel"))
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        assert (field[i] < N);
    }
  assert (!strcmp (how, "return"));
  return 0;
}
