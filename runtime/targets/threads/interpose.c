/* The calls of the C library that libncx.so stands in front of, besides those
   of the allocator.  Each is noted and passed on.  */

/* It would rename the jumps.  */
#undef _FORTIFY_SOURCE

#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "speculate/shield.h"
#include "storage/twins.h"
#include "threads/assertions.h"
#include "threads/handlers.h"
#include "threads/jumps.h"

typedef void *mapper (void *, size_t, int, int, int, off_t);
typedef void jumper (sigjmp_buf, int);
typedef int changer (int, const struct sigaction *, struct sigaction *);
typedef sighandler_t setter (int, sighandler_t);

static mapper *next_mmap;
static jumper *next_jump, *next_checked_jump;
static changer *next_sigaction;
static setter *next_signal;
static bool is_in_front;

/* An allocator may map memory before any constructor has run, and dlsym would
   call it again.  */

void *
mmap (void *hint, size_t size, int protection, int flags, int fd, off_t offset)
{
  void *base = next_mmap
                   ? next_mmap (hint, size, protection, flags, fd, offset)
                   : (void *)syscall (SYS_mmap, hint, size, protection, flags,
                                      fd, offset);
  if (size == 0)
    is_in_front = true;
  else if (flags & MAP_SHARED || !(flags & MAP_ANONYMOUS))
    ncx_twins_note_mapping (flags & MAP_SHARED);
  return base;
}

void *mmap64 (void *hint, size_t size, int protection, int flags, int fd,
              off64_t offset) __attribute__ ((alias ("mmap")));

void *
shmat (int id, const void *hint, int flags)
{
  void *base = (void *)syscall (SYS_shmat, id, hint, flags);
  ncx_twins_note_mapping (true);
  return base;
}

/* A library that is loaded by dlopen stands behind the C library.  */

static __attribute__ ((constructor (101))) void
find_successors (void)
{
  int error = errno;
  next_mmap = dlsym (RTLD_NEXT, "mmap");
  next_jump = dlsym (RTLD_NEXT, "siglongjmp");
  next_checked_jump = dlsym (RTLD_NEXT, "__longjmp_chk");
  next_sigaction = dlsym (RTLD_NEXT, "sigaction");
  next_signal = dlsym (RTLD_NEXT, "signal");
  mapper *first = dlsym (RTLD_DEFAULT, "mmap");
  first (NULL, 0, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!is_in_front)
    {
      ncx_twins_expect_unseen ();
      ncx_handlers_expect ();
    }
  errno = error;
}

static _Noreturn void
jump (jumper *next, sigjmp_buf target, int value)
{
  if (!next)
    next = dlsym (RTLD_NEXT, "siglongjmp");
  ncx_jump_forward (target, value);
  next (target, value);
  __builtin_unreachable ();
}

/* The C library has one function under these three names.  */

void
siglongjmp (sigjmp_buf target, int value)
{
  jump (next_jump, target, value);
}

void longjmp (jmp_buf target, int value)
    __attribute__ ((alias ("siglongjmp")));
void _longjmp (jmp_buf target, int value)
    __attribute__ ((alias ("siglongjmp")));

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
_Noreturn void __longjmp_chk (sigjmp_buf target, int value);

void
__longjmp_chk (sigjmp_buf target, int value)
{
  jump (next_checked_jump, target, value);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* Speculation borrows the handlers of faults, and gives them back as it found
   them.  So other threads wait for that before they read or change one.  */

static bool
is_borrowed (int number)
{
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
changer __sigaction;

int
sigaction (int number, const struct sigaction *action, struct sigaction *old)
{
  changer *next = next_sigaction ? next_sigaction : __sigaction;
  if (is_borrowed (number))
    ncx_fault_handlers_lock ();
  int outcome = next (number, action, old);
  if (action)
    ncx_handlers_expect ();
  if (is_borrowed (number))
    ncx_fault_handlers_unlock ();
  return outcome;
}

static sighandler_t
set_handler (setter *next, int number, sighandler_t handler)
{
  if (is_borrowed (number))
    ncx_fault_handlers_lock ();
  sighandler_t old = next (number, handler);
  ncx_handlers_expect ();
  if (is_borrowed (number))
    ncx_fault_handlers_unlock ();
  return old;
}

/* The C library has each of these two under a second name.  */

sighandler_t
signal (int number, sighandler_t handler)
{
  return set_handler (next_signal ? next_signal : ssignal, number, handler);
}

/* What signal is in ISO C.  */

sighandler_t
__sysv_signal (int number, sighandler_t handler) /* NOLINT */
{
  return set_handler (sysv_signal, number, handler);
}

void
__assert_fail (const char *text, const char *file, unsigned line,
               const char *function)
{
  ncx_failure_forward (text, file, line, function);
  __typeof__ (__assert_fail) *next = dlsym (RTLD_NEXT, "__assert_fail");
  next (text, file, line, function);
  __builtin_unreachable ();
}
