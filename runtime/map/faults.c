/* Explaining a bus error in a mapped file.  A page that the kernel can neither
   read nor store raises SIGBUS.  Space is reserved beforehand, so that takes a
   failing disk, another program cutting the file short, or a full file system
   that copies on write.  */

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "map/mapping.h"

static struct sigaction previous;

static _Noreturn void
explain (char *path)
{
  static char before[] = "ncx: error: cannot read or write the mapped file '";
  static char after[]
      = "': it was cut short, or its disk is full or failing\n";
  struct iovec parts[] = { { before, sizeof before - 1 },
                           { path, strlen (path) },
                           { after, sizeof after - 1 } };

  (void)!writev (STDERR_FILENO, parts, sizeof parts / sizeof *parts);
  _exit (1);
}

static void
handle (int number, siginfo_t *info, void *context)
{
  const struct ncx_mapping *mapping
      = info->si_code > 0 ? ncx_mapping_at ((uintptr_t)info->si_addr) : NULL;

  if (mapping)
    explain (mapping->path);
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN)
    {
      sigaction (number, &previous, NULL);
      raise (number);
    }
  else if (previous.sa_flags & SA_SIGINFO)
    previous.sa_sigaction (number, info, context);
  else
    previous.sa_handler (number);
}

static void
install (void)
{
  struct sigaction action
      = { .sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK };

  sigaction (SIGBUS, &action, &previous);
}

void
ncx_map_catch_faults (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, install);
}
