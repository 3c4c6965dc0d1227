/* The calls of the C library that libncx.so stands in front of, besides those
   of the allocator.  Each is noted and passed on.  */

/* It would rename the jumps.  */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "storage/twins.h"
#include "threads/jumps.h"

typedef void *mapper (void *, size_t, int, int, int, off_t);
typedef void jumper (sigjmp_buf, int);

static mapper *next_mmap;
static jumper *next_jump, *next_checked_jump;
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
  mapper *first = dlsym (RTLD_DEFAULT, "mmap");
  first (NULL, 0, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!is_in_front)
    ncx_twins_expect_unseen ();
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
