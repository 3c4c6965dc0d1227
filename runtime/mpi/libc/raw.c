/* The function `syscall'.  A call that reaches outside the process must happen
   once, so rank 0 goes on alone.  For a descriptor of the program's, the other
   ranks have only a placeholder, so it is enough to list the calls that name
   a file or a process, or create an object.  */

#include "mpi/libc/call.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

/* It has one more word than interpose.h passes on.  */
#define SEVEN_WORDS ncx_word number, NCX_WORDS

static bool
opens_to_write (ncx_word flags)
{
  return flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
}

/* B and C are the call's second and third arguments.  Newer ABIs have only the
   calls that take a directory.  */

static bool
reaches_outside (ncx_word number, ncx_word b, ncx_word c)
{
  (void)b;
  switch (number)
    {
    case SYS_openat:
      return opens_to_write (c);
      /* clang-format off */
#ifdef SYS_open
    case SYS_open:
      return opens_to_write (b);
    case SYS_creat: case SYS_mkdir: case SYS_rmdir: case SYS_mknod:
    case SYS_link: case SYS_symlink: case SYS_unlink: case SYS_rename:
    case SYS_chmod: case SYS_chown: case SYS_lchown: case SYS_utime:
    case SYS_utimes: case SYS_fork:
#endif
#ifdef SYS_renameat
    case SYS_renameat:
#endif
#ifdef SYS_openat2
    case SYS_openat2: case SYS_io_uring_setup:
#endif
#ifdef SYS_clone3
    case SYS_clone3:
#endif
    case SYS_mkdirat: case SYS_mknodat: case SYS_linkat: case SYS_symlinkat:
    case SYS_unlinkat: case SYS_renameat2: case SYS_truncate:
    case SYS_fchmodat: case SYS_fchownat: case SYS_utimensat:
    case SYS_setxattr: case SYS_lsetxattr: case SYS_removexattr:
    case SYS_lremovexattr: case SYS_socket: case SYS_io_setup: case SYS_shmget:
    case SYS_semget: case SYS_msgget: case SYS_mq_open: case SYS_kill:
    case SYS_clone: case SYS_execve: case SYS_execveat: case SYS_getrandom:
      return true;
      /* clang-format on */
    default:
      return false;
    }
}

static ncx_word wrap_syscall (SEVEN_WORDS);

static struct ncx_symbol symbol
    __attribute__ ((section ("ncx_symbols"), aligned (8)))
    = { .spelling = "syscall", .wrapper = (void (*) (void))wrap_syscall };

ncx_word __wrap_syscall (SEVEN_WORDS) __attribute__ ((visibility ("hidden")));

ncx_word
__wrap_syscall (SEVEN_WORDS)
{
  return ncx_symbol_next (&symbol) (number, a, b, c, d, e, f);
}

static ncx_word
wrap_syscall (SEVEN_WORDS)
{
  if (!reaches_outside (number, b, c)
      || ncx_call_needs_alone ("the program makes a raw system call"))
    return __wrap_syscall (number, a, b, c, d, e, f);
  errno = EPERM;
  return -1;
}

NCX_VARIADIC (ncx_word, syscall, (SEVEN_WORDS))
{
  return ncx_symbol_route (&symbol, __builtin_return_address (0)) (
      number, a, b, c, d, e, f);
}
