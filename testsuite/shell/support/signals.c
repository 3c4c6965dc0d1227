/* Uses signals in the way that its argument names, and prints what one process
   would.  */

#include <errno.h>
#include <fcntl.h>
#include <ncx.h>
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum
{
  N = 20011
};

static int a[N], steps;
#pragma ncx field(a[:N])

static volatile sig_atomic_t count;
static sigjmp_buf escape;

/* Afterwards a[i] == steps.  */

static void
step (void)
{
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i]++;
  steps++;
}

/* NOLINTBEGIN(bugprone-signal-handler): as checkpoints are written.  */
static void
report (const int *values)
{
  int wrong = 0;

  for (int i = 0; i < N; i++)
    wrong += values[i] != steps;
  printf ("%d wrong after %d signals\n", wrong, count);
}

static void
note (int number)
{
  (void)number;
  count++;
}

static void
jump (int number)
{
  note (number);
  siglongjmp (escape, 1);
}

static void
save_and_exit (int number)
{
  static int saved[N];
  int fd = open ("checkpoint", O_RDWR | O_CREAT | O_TRUNC, 0644);

  note (number);
  if (write (fd, a, sizeof a) != sizeof a
      || pread (fd, saved, sizeof a, 0) != sizeof a)
    abort ();
  report (saved);
  fflush (stdout);
  _exit (3);
}
/* NOLINTEND(bugprone-signal-handler) */

static void
get_ready (void)
{
  fclose (fopen ("ready", "w"));
}

/* All ranks must leave the loop in the same iteration.  */

static void
spin (void)
{
  int turns = 0;

  signal (SIGALRM, note);
  ualarm (20000, 0);
  while (!count)
    turns++;
#pragma ncx parallel
  for (int i = 0; i < N; i++)
    a[i] = turns;
  steps = turns;
}

static void
tick (void)
{
  signal (SIGALRM, note);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
  while (count < 5)
    step ();
  setitimer (ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
  signal (SIGALRM, SIG_DFL);
  count = 5;
}

static void
leap (void)
{
  signal (SIGALRM, jump);
  ualarm (20000, 0);
  if (!sigsetjmp (escape, 1))
    for (;;)
      step ();
}

static void
watchdog (void)
{
  step ();
  signal (SIGALRM, save_and_exit);
  ualarm (20000, 0);
  for (;;)
    ;
}

static void
doze (void)
{
  signal (SIGALRM, note);
  ualarm (20000, 0);
  if (sleep (100) < 50 || errno != EINTR)
    abort ();
}

static void
checkpoint (void)
{
  signal (SIGTERM, save_and_exit);
  get_ready ();
  for (;;)
    step ();
}

/* A second copy of the signal would be fatal.  */

static void
once (void)
{
  sigaction (
      SIGTERM,
      &(struct sigaction){ .sa_handler = note, .sa_flags = SA_RESETHAND },
      NULL);
  get_ready ();
  while (!count)
    pause ();
  usleep (100000);
}

static void
collect (void)
{
  sigset_t set, pending;
  int number;

  sigemptyset (&set);
  sigaddset (&set, SIGTERM);
  sigprocmask (SIG_BLOCK, &set, NULL);
  get_ready ();
  do
    step ();
  while (sigpending (&pending) == 0 && !sigismember (&pending, SIGTERM));
  count += sigwait (&set, &number) == 0 && number == SIGTERM;
}

/* Every signal must have its default action and not be blocked.  */

static void
defaults (void)
{
  struct sigaction action;
  sigset_t mask;

  sigprocmask (SIG_BLOCK, NULL, &mask);
  for (int number = 1; number <= SIGSYS; number++)
    count += sigaction (number, NULL, &action) != 0
             || (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
             || sigismember (&mask, number);
}

/* The handler ends a read that SA_RESTART resumes, while data are spread.  */

static int ends[2];

static void
feed (int number)
{
  note (number);
  if (write (ends[1], "x", 1) != 1)
    abort ();
}

static void
blocked (void)
{
  char byte;

  if (pipe (ends))
    abort ();
  signal (SIGALRM, feed);
  step ();
  ualarm (100000, 0);
  if (read (ends[0], &byte, 1) != 1)
    abort ();
  step ();
}

/* Any handler ends an endless poll, and one without SA_RESTART a read.  */

static void
interrupted (void)
{
  char byte;

  if (pipe (ends))
    abort ();
  sigaction (SIGTERM, &(struct sigaction){ .sa_handler = note }, NULL);
  step ();
  fclose (fopen ("ready", "w"));
  if (read (ends[0], &byte, 1) != -1 || errno != EINTR)
    abort ();
}

static void
polling (void)
{
  signal (SIGTERM, note);
  step ();
  fclose (fopen ("ready", "w"));
  if (poll (NULL, 0, -1) != -1 || errno != EINTR)
    abort ();
}

/* A call that never returns, and that NCX does not stand in front of.  The
   file is mapped meanwhile.  */

static void
stuck (void)
{
  int *kept = ncx_map ("kept", sizeof a);
  sem_t never;

  sem_init (&never, 0, 0);
  signal (SIGALRM, jump);
  step ();
  memcpy (kept, a, sizeof a);
  ualarm (100000, 0);
  if (!sigsetjmp (escape, 1))
    sem_wait (&never);
  ncx_unmap (kept);
  memcpy (a, ncx_map ("kept", sizeof a), sizeof a);
  step ();
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } uses[] = { { "spin", spin },         { "tick", tick },
               { "leap", leap },         { "watchdog", watchdog },
               { "doze", doze },         { "checkpoint", checkpoint },
               { "once", once },         { "collect", collect },
               { "defaults", defaults }, { "blocked", blocked },
               { "stuck", stuck },       { "interrupted", interrupted },
               { "polling", polling } };

  for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
    if (!strcmp (uses[i].name, argv[argc - 1]))
      uses[i].run ();
  report (a);
  return 0;
}
