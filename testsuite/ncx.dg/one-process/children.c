/* Every way to start a child starts one, which sees a single process's
   environment and descriptors; and the ranks stay together.  */
/* { dg-same-as gcc } */
/* { dg-runs "ranks=1" "ranks=3" } */

#define _GNU_SOURCE
#include "support/agree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  N = 100000
};

static long a[N];

static int
status_of (pid_t child)
{
  int status;

  AGREE (child);
  return waitpid (child, &status, 0) == child ? status : -1;
}

/* Without exec: the child has all of a spread array, and runs loops.  */

static void
sum_in_child (void)
{
  int ends[2];
  long sum = 0;

  SHOW (pipe (ends));
  AGREE (ends[0] * 1000 + ends[1]);

  pid_t child = fork ();
  if (child == 0)
    {
#pragma ncx parallel
      for (int i = 0; i < N; i++)
        sum += a[i];
      _exit (write (ends[1], &sum, sizeof sum));
    }
  close (ends[1]);
  SHOW (poll (&(struct pollfd){ ends[0], POLLIN, 0 }, 1, -1));
  SHOW (read (ends[0], &sum, sizeof sum));
  SHOW (sum);
  SHOW (status_of (child));
  SHOW (close (ends[0]));
}

static void
use_commands (void)
{
  char line[100] = "";
  FILE *from = popen ("echo read; exit 3", "r");
  FILE *to = popen ("cat >> log", "w");

  AGREE (fileno (from) * 1000 + fileno (to));
  SHOW (fgets (line, sizeof line, from) != NULL);
  SHOW (digest (line, sizeof line));
  SHOW (pclose (from));
  fputs ("written\n", to);
  SHOW (pclose (to));
  SHOW (system ("echo this overtakes what is buffered"));
  SHOW (system ("env | grep -e ^PMI -e ^OMPI_COMM"));
  SHOW (system ("ls -l /proc/$$/fd/ | grep ' [0-9][0-9]* -> socket'"));
}

int
main (void)
{
  pid_t child;

#pragma ncx field(a[:N])
#pragma ncx parallel
  for (int i = 0; i < N; i++) /* { dg-profile { here | .calls == 1 } } */
    a[i] = i;
  sum_in_child ();
  use_commands ();

  SHOW (posix_spawnp (&child, "sh", NULL, NULL,
                      (char *[]){ "sh", "-c", "echo spawn >> log", NULL },
                      environ));
  SHOW (status_of (child));

  if ((child = vfork ()) == 0)
    execlp ("sh", "sh", "-c", "echo $1 $2 $3 >> log", "sh", "a", "b", "c",
            (char *)NULL);
  SHOW (status_of (child));

  if ((child = fork ()) == 0)
    pause ();
  SHOW (kill (child, SIGKILL));
  SHOW (status_of (child));
  SHOW (wait (NULL));
  SHOW (errno);
  return 0;
}
