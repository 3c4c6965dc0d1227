/* Does what ranks cannot share, as the variable WAY says.  */

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void *
read_input (void *to)
{
  if (scanf ("%lf", (double *)to) != 1)
    exit (1);
  return NULL;
}

void
use_library (double *u, int n)
{
  int fd = open ("data", O_RDWR | O_CREAT | O_APPEND, 0666), ends[2];
  pthread_t thread;
#define WHEN(name) if (strcmp (getenv ("WAY"), name) == 0)

  write (fd, u, n * sizeof *u);
  WHEN ("thread")
  {
    pthread_create (&thread, NULL, read_input, &u[n - 1]);
    pthread_join (thread, NULL);
  }
  WHEN ("socket")
  {
    socketpair (AF_UNIX, SOCK_STREAM, 0, ends);
    send (ends[0], &u[7], sizeof *u, 0);
    recv (ends[1], &u[n - 1], sizeof *u, 0);
  }
  WHEN ("mapped-file")
  {
    double *mapped
        = mmap (NULL, 2 * n * sizeof *u, PROT_READ, MAP_SHARED, fd, 0);
    write (fd, u, n * sizeof *u);
    u[n - 1] = mapped[n + 7];
  }
  WHEN ("shared-memory")
  {
    double *shared = mmap (NULL, sizeof *u, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (fork () == 0)
      *shared = u[7], _exit (0);
    wait (NULL);
    u[n - 1] = *shared;
  }
  WHEN ("exec") execlp ("wc", "wc", "-c", "data", (char *)NULL);
}
