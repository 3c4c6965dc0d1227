#include "queue/handlers.h"

#include <dlfcn.h>
#include <signal.h>

/* Each costs a system call, so these are the ones that programs catch.  */
static const int signals[] = { SIGFPE, SIGSEGV, SIGBUS,  SIGINT,  SIGTERM,
                               SIGHUP, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU };

static const void *
module_of (const void *code)
{
  Dl_info found;
  return dladdr (code, &found) ? found.dli_fbase : NULL;
}

bool
ncx_handlers_are_near (ncx_kernel *kernel)
{
  for (size_t k = 0; k < sizeof signals / sizeof *signals; k++)
    {
      struct sigaction action;
      if (sigaction (signals[k], NULL, &action) == 0
          && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN
          && module_of (action.sa_handler) == module_of (kernel))
        return true;
    }
  return false;
}
