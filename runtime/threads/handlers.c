/* Holding the program's signals back while its arrays are out of date;
   handlers.h says why.  The installed handlers are found with sigaction, and
   their signals are blocked on the calling thread.  A handler is near an
   address if both are in the same executable or shared library, which makes it
   the program's own.  */

#include "threads/handlers.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "core/module.h"
#include "profile/profile.h"

enum
{
  POLL_PERIOD = 1000000 /* Nanoseconds.  */
};

static _Thread_local struct
{
  int depth;
  bool is_any;
  sigset_t signals;
  int64_t next_poll;
} held;

/* The handler of the signal NUMBER, or NULL.  The C library refuses some.  */

static const void *
handler_of (int number)
{
  struct sigaction action = { .sa_handler = SIG_DFL };
  int error = errno;
  sigaction (number, NULL, &action);
  errno = error;
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN
             ? action.sa_handler
             : NULL;
}

static bool
is_near (const void *handler, const void *address)
{
  return handler && address
         && ncx_module_of (handler) == ncx_module_of (address);
}

static bool
is_fault (int number)
{
  return number == SIGFPE || number == SIGSEGV || number == SIGBUS
         || number == SIGILL || number == SIGTRAP || number == SIGSYS
         || number == SIGABRT;
}

bool
ncx_fault_handlers_are_near (const void *address)
{
  for (int number = 1; number < NSIG; number++)
    if (is_fault (number) && is_near (handler_of (number), address))
      return true;
  return false;
}

/* The name of some kind of longjmp among MODULE's dynamic symbols, or NULL. */

static const void *
find_jump_in (const struct link_map *module)
{
  uintptr_t names = 0, size = 0;
  for (const ElfW (Dyn) *entry = module ? module->l_ld : NULL;
       entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_STRTAB)
      names = entry->d_un.d_ptr;
    else if (entry->d_tag == DT_STRSZ)
      size = entry->d_un.d_val;
  if (!names)
    return NULL;

  /* The loader relocates the entry on most machines.  */
  if (names < module->l_addr)
    names += module->l_addr;
  return memmem ((const void *)names, size, "longjmp", strlen ("longjmp"));
}

/* An address in the executable, if that imports any kind of longjmp.  */
static const void *jumper;

/* The first definition of longjmp, which is a sanitizer's if there is one.  */
static const void *first_longjmp;

static __attribute__ ((constructor (101))) void
find_jumper (void)
{
  jumper = find_jump_in (_r_debug.r_map);
  first_longjmp = dlsym (RTLD_DEFAULT, "longjmp");
}

/* The handlers that have been noted, and what is known of those in shared
   libraries.  */
static const void *_Atomic noted[NSIG];
static atomic_bool has_news;
static _Atomic enum ncx_jumping_handlers in_libraries;

void
ncx_handlers_note (int number, void (*handler) (int))
{
  noted[number] = handler == SIG_DFL || handler == SIG_IGN ? NULL : handler;
  has_news = true;
}

static bool
is_in_jumping_library (const void *handler)
{
  Dl_info found;
  void *module = NULL;
  return handler && dladdr1 (handler, &found, &module, RTLD_DL_LINKMAP)
         && module != _r_debug.r_map && find_jump_in (module)
         && !is_near (handler, first_longjmp) && !is_near (handler, &jumper);
}

static enum ncx_jumping_handlers
kind_of (int number)
{
  return is_fault (number) ? NCX_FAULT_HANDLERS_JUMP
                           : NCX_SIGNAL_HANDLERS_JUMP;
}

static void
review_libraries (void)
{
  enum ncx_jumping_handlers found = NCX_NO_HANDLER_JUMPS;
  has_news = false;
  for (int number = 1; number < NSIG; number++)
    if (is_in_jumping_library (noted[number]) && kind_of (number) > found)
      found = kind_of (number);
  in_libraries = found;
}

enum ncx_jumping_handlers
ncx_handlers_that_jump (void)
{
  if (has_news)
    review_libraries ();
  enum ncx_jumping_handlers found = in_libraries;
  for (int number = 1; jumper && number < NSIG; number++)
    if (kind_of (number) > found && is_near (handler_of (number), jumper))
      found = kind_of (number);
  return found;
}

/* SIGPROF is left to profilers, which look at no data.  */

bool
ncx_handlers_hold_back_unless_near (const void *address)
{
  sigset_t handled, blocked;
  sigemptyset (&handled);
  bool is_any = false;
  for (int number = 1; number < NSIG; number++)
    {
      const void *handler = handler_of (number);
      if (is_near (handler, address))
        return false;
      if (handler && !is_fault (number) && number != SIGPROF)
        is_any |= !sigaddset (&handled, number);
    }
  if (held.depth++ > 0)
    return true;

  held.is_any = is_any;
  held.signals = handled;
  if (held.is_any)
    pthread_sigmask (SIG_BLOCK, &handled, &blocked);
  for (int number = 1; held.is_any && number < NSIG; number++)
    if (sigismember (&blocked, number) == 1)
      sigdelset (&held.signals, number);
  return true;
}

void
ncx_handlers_hold_back (void)
{
  ncx_handlers_hold_back_unless_near (NULL);
}

void
ncx_handlers_admit (void)
{
  if (--held.depth == 0 && held.is_any)
    pthread_sigmask (SIG_UNBLOCK, &held.signals, NULL);
}

bool
ncx_handlers_are_due (void)
{
  if (!held.depth || !held.is_any || ncx_clock () < held.next_poll)
    return false;
  held.next_poll = ncx_clock () + POLL_PERIOD;
  sigset_t pending;
  sigpending (&pending);
  for (int number = 1; number < NSIG; number++)
    if (sigismember (&pending, number) == 1
        && sigismember (&held.signals, number) == 1)
      return true;
  return false;
}
