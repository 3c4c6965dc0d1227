/* The functions that need no wrapper of their own, only a rule that says who
   makes the call and what it fills in.  In a rule, A to F are the arguments.
   A function that this glibc lacks may be listed all the same.  */

#include "mpi/libc/descriptors.h"
#include "mpi/libc/mappings.h"
#include "mpi/libc/process.h"
#include "mpi/pending.h"
#include "mpi/libc/handlers.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <termios.h>
#include <time.h>

/* The function NAME is called if CALLS holds, and then returns FINISH, an
   expression of CALLED and of RESULT, which is otherwise 0.  */
#define RULE(name, calls, finish)                                             \
  NCX_WRAPPER (ncx_word, name, (NCX_WORDS))                                   \
  {                                                                           \
    bool called = (calls);                                                    \
    ncx_word result = called ? __wrap_##name (a, b, c, d, e, f) : 0;          \
    return (finish);                                                          \
  }

/* Likewise for a function that may block, and that SA_RESTART applies to.  */
#define BLOCKING_RULE(name, calls, finish)                                    \
  NCX_WRAPPER (ncx_word, name, (NCX_WORDS))                                   \
  {                                                                           \
    ncx_word result;                                                          \
    do                                                                        \
      {                                                                       \
        result                                                                \
            = (calls) ? NCX_BLOCKING (__wrap_##name (a, b, c, d, e, f)) : 0;  \
        result = (finish);                                                    \
      }                                                                       \
    while (ncx_call_has_failed (result, ERESTART));                           \
    return result;                                                            \
  }

/* Likewise for one that any handler ends.  It may block if IS_ENDLESS;
   otherwise another rank's signal can wait for its time limit.  */
#define WAITING_RULE(name, is_endless, finish)                                \
  NCX_WRAPPER (ncx_word, name, (NCX_WORDS))                                   \
  {                                                                           \
    unsigned handled = ncx_handlers_count ();                                 \
    ncx_word result;                                                          \
    do                                                                        \
      {                                                                       \
        result = !ncx_call_asks () ? 0                                        \
                 : (is_endless)                                               \
                     ? NCX_BLOCKING (__wrap_##name (a, b, c, d, e, f))        \
                     : __wrap_##name (a, b, c, d, e, f);                      \
        result = (finish);                                                    \
      }                                                                       \
    while (ncx_call_has_failed (result, ERESTART)                             \
           && handled == ncx_handlers_count ());                              \
    if (ncx_call_has_failed (result, ERESTART))                               \
      errno = EINTR;                                                          \
    return result;                                                            \
  }

#define SHARE(name, data, size)                                               \
  ncx_call_share (#name, result, (void *)(data), (size_t)(size))

/* Changes to the file system.  */

#define CHANGE(name) RULE (name, ncx_call_changes (#name), SHARE (name, 0, 0))

/* clang-format off */
CHANGE (remove) CHANGE (unlink) CHANGE (unlinkat) CHANGE (rmdir)
CHANGE (mkdir) CHANGE (mkdirat) CHANGE (mkfifo) CHANGE (mkfifoat)
CHANGE (rename) CHANGE (renameat) CHANGE (renameat2)
CHANGE (link) CHANGE (linkat) CHANGE (symlink) CHANGE (symlinkat)
CHANGE (chmod) CHANGE (lchmod) CHANGE (fchmodat)
CHANGE (chown) CHANGE (lchown) CHANGE (fchownat)
CHANGE (utime) CHANGE (utimes) CHANGE (lutimes) CHANGE (utimensat)
CHANGE (futimesat) CHANGE (truncate) CHANGE (truncate64) CHANGE (sync)
CHANGE (setxattr) CHANGE (lsetxattr) CHANGE (removexattr)
CHANGE (lremovexattr) CHANGE (shm_unlink) CHANGE (sem_unlink)
CHANGE (__xmknod) CHANGE (__xmknodat)

/* Questions, whose answer is SIZE bytes at DATA, or as many as the result
   says.  */

#define ASK(name, data, size)                                                 \
  RULE (name, ncx_call_asks (), SHARE (name, data, size))
#define ASK_BYTES(name, data)                                                 \
  RULE (name, ncx_call_asks (),                                               \
        ncx_call_share_bytes (#name, result, (void *)(data)))
#define ASK_BOTH(name, data, size) ASK (name, data, size) ASK (name##64, data, size)

ASK (access, 0, 0) ASK (faccessat, 0, 0) ASK (eaccess, 0, 0)
ASK (euidaccess, 0, 0) ASK (pathconf, 0, 0)
ASK_BOTH (__xstat, c, sizeof (struct stat))
ASK_BOTH (__lxstat, c, sizeof (struct stat))
ASK_BOTH (__fxstatat, d, sizeof (struct stat))
ASK_BOTH (statfs, b, sizeof (struct statfs))
ASK_BOTH (statvfs, b, sizeof (struct statvfs))
ASK (statx, e, sizeof (struct statx))
ASK_BYTES (readlink, b) ASK_BYTES (__readlink_chk, b)
ASK_BYTES (readlinkat, c) ASK_BYTES (__readlinkat_chk, c)
ASK (getxattr, c, d) ASK (lgetxattr, c, d)
ASK (listxattr, b, c) ASK (llistxattr, b, c)

ASK (uname, a, sizeof (struct utsname)) ASK (gethostid, 0, 0)
ASK (gethostname, a, b) ASK (__gethostname_chk, a, b)
ASK (getppid, 0, 0) ASK (getpgrp, 0, 0) ASK (getpgid, 0, 0) ASK (getsid, 0, 0)
ASK (sysinfo, a, sizeof (struct sysinfo))

ASK (getentropy, a, b) ASK_BYTES (getrandom, a)
ASK (arc4random, 0, 0) ASK (arc4random_uniform, 0, 0)
ASK (arc4random_buf, a, b)
/* std::random_device, which asks the processor where it can.  */
ASK (_ZNSt13random_device9_M_getvalEv, 0, 0)

#define POLL(name, is_endless)                                                \
  WAITING_RULE (name, is_endless, SHARE (name, a, b * sizeof (struct pollfd)))

POLL (poll, (int)c < 0) POLL (__poll_chk, (int)c < 0)
POLL (ppoll, !c) POLL (__ppoll_chk, !c)

/* Calls on the descriptor FD.  */

#define ON(name, fd, data, size)                                              \
  RULE (name, ncx_descriptor_acts ((int)(fd)),                                \
        ncx_descriptor_share (#name, (int)(fd), result, (void *)(data),       \
                              (size_t)(size)))
#define ON_BOTH(name, fd, data, size)                                         \
  ON (name, fd, data, size) ON (name##64, fd, data, size)
#define ON_FIRST(name) ON (name, a, 0, 0)

ON_FIRST (fsync) ON_FIRST (fdatasync) ON_FIRST (syncfs) ON_FIRST (isatty)
ON_FIRST (sync_file_range) ON_FIRST (fchmod) ON_FIRST (fchown)
ON_FIRST (futimens) ON_FIRST (futimes) ON_FIRST (fchdir) ON_FIRST (flock)
ON_FIRST (fpathconf) ON_FIRST (fsetxattr) ON_FIRST (fremovexattr)
ON_FIRST (tcsetattr) ON_FIRST (tcflush) ON_FIRST (tcdrain) ON_FIRST (readahead)
ON_BOTH (lockf, a, 0, 0)
ON_BOTH (posix_fallocate, a, 0, 0)
ON_BOTH (posix_fadvise, a, 0, 0)
ON_BOTH (__fxstat, b, c, sizeof (struct stat))
ON_BOTH (fstatfs, a, b, sizeof (struct statfs))
ON_BOTH (fstatvfs, a, b, sizeof (struct statvfs))
ON (tcgetattr, a, b, sizeof (struct termios))
ON (ttyname_r, a, b, c) ON (fgetxattr, a, c, d) ON (flistxattr, a, b, c)
ON (getdents64, a, b, c)

/* Before 2.33 these were static functions that called __xstat and its like,
   and a program's link must go on finding those.  */

#if __GLIBC_PREREQ(2, 33)
ASK_BOTH (stat, b, sizeof (struct stat))
ASK_BOTH (lstat, b, sizeof (struct stat))
ASK_BOTH (fstatat, c, sizeof (struct stat))
ON_BOTH (fstat, a, b, sizeof (struct stat))
CHANGE (mknod) CHANGE (mknodat)
#endif
    /* clang-format on */

    /* Finish a call that gave RESULT, and may have changed FD from OFFSET on.
     */

    static ncx_word
    share_change (const char *name, int fd, ncx_word result, off_t offset)
{
  result = ncx_descriptor_share (name, fd, result, NULL, 0);
  if (ncx_descriptor_is_shared (fd))
    ncx_copies_note_write (fd, &offset, SSIZE_MAX);
  return result;
}

/* Pass on RESULT, once all ranks have the SIZE bytes at DATA too.  */

static ncx_word
and_share (ncx_word result, ncx_word data, size_t size)
{
  return data ? ncx_call_share ("more", result, (void *)data, size) : result;
}

/* Likewise for the three sets of select.  */

static ncx_word
share_sets (ncx_word result, int count, const ncx_word sets[3])
{
  size_t size = (size_t)(count + NFDBITS - 1) / NFDBITS * sizeof (fd_mask);

  result = ncx_call_share ("select", result, NULL, 0);
  for (int i = 0; i < 3; i++)
    and_share (result, sets[i], size);
  return result;
}

/* A clock must not be read before the work that it is meant to time.  A thread
   reads its rank's own, since OpenMP teams commonly time themselves.  */

static bool
reads_clock (void)
{
  ncx_pending_flush ();
  return !ncx_call_is_together () || ncx_call_asks ();
}

/* A child starts from all of rank 0's memory, and may change files.  */

static bool
starts_child (const char *name)
{
  ncx_copies_note_child ();
  return ncx_call_changes (name);
}

static bool
starts_copy (const char *name, ncx_word from, ncx_word to)
{
  ncx_copies_note_use ((int)from);
  ncx_copies_note_use ((int)to);
  return ncx_call_changes (name);
}

/* clang-format off */
#define RESIZE(name, offset)                                                  \
  RULE (name, ncx_descriptor_acts_on_bytes ((int)a),                          \
        share_change (#name, (int)a, result, offset))
#define COPY(name, from, to, offset, other_offset)                            \
  RULE (name, starts_copy (#name, from, to),                                  \
        and_share (and_share (share_change (#name, (int)(to), result, 0),     \
                              offset, sizeof (off_t)),                        \
                   other_offset, sizeof (off_t)))

RESIZE (ftruncate, b) RESIZE (ftruncate64, b)
RESIZE (fallocate, c) RESIZE (fallocate64, c)
COPY (sendfile, b, a, c, 0) COPY (sendfile64, b, a, c, 0)
COPY (copy_file_range, a, c, b, d) COPY (splice, a, c, b, d)

WAITING_RULE (select, !e,
      and_share (share_sets (result, (int)a, (ncx_word[]){ b, c, d }), e,
                 sizeof (struct timeval)))
WAITING_RULE (pselect, !e,
      share_sets (result, (int)a, (ncx_word[]){ b, c, d }))
RULE (memfd_create, ncx_descriptor_opens ("memfd_create", true),
      ncx_descriptor_adopt ("memfd_create", called, (int)result))

/* Clocks.  omp_get_wtime and C++'s clocks call clock_gettime.  */

#define CLOCK(name, data, type)                                               \
  RULE (name, reads_clock (), SHARE (name, data, sizeof (type)))

CLOCK (clock, 0, clock_t) CLOCK (time, a, time_t) CLOCK (times, a, struct tms)
CLOCK (clock_gettime, b, struct timespec)
CLOCK (timespec_get, a, struct timespec)
CLOCK (gettimeofday, a, struct timeval)
CLOCK (getrusage, b, struct rusage)

/* Children, which are rank 0's.  See also children.c.  */

#define SPAWN(name, pid)                                                      \
  RULE (name, starts_child (#name), SHARE (name, pid, sizeof (pid_t)))
#define WAIT(name, status, usage)                                             \
  BLOCKING_RULE (name, ncx_call_asks (),                                      \
                 and_share (SHARE (name, status, sizeof (int)), usage,        \
                            sizeof (struct rusage)))

SPAWN (system, 0) SPAWN (posix_spawn, a) SPAWN (posix_spawnp, a)
WAIT (wait, a, 0) WAIT (waitpid, b, 0) WAIT (wait3, a, c) WAIT (wait4, b, d)
BLOCKING_RULE (waitid, ncx_call_asks (), SHARE (waitid, c, sizeof (siginfo_t)))
    /* clang-format on */

    /* What a rank that is not to make a call gets, on a thread.  */

    static ncx_word fail (ncx_word failure)
{
  errno = EPERM;
  return failure;
}

/* Everything else that reaches outside the process makes rank 0 go on alone.
   It is enough to list the call that creates each kind of object.  FAILURE is
   the result that stands for an error.  */

#define ALONE_OR(name, failure)                                               \
  RULE (name, ncx_call_needs_alone ("the program calls " #name),              \
        called ? result : fail (failure))
#define ALONE(name) ALONE_OR (name, -1)

/* clang-format off */
ALONE (socket) ALONE (socketpair) ALONE (shm_open) ALONE_OR (sem_open, 0)
ALONE (mq_open) ALONE (shmget) ALONE (semget) ALONE (msgget)
ALONE (epoll_create) ALONE (epoll_create1) ALONE (eventfd) ALONE (signalfd)
ALONE (timerfd_create) ALONE (inotify_init) ALONE (inotify_init1)
ALONE (posix_openpt) ALONE (openpty) ALONE (forkpty) ALONE (daemon)
ALONE (_Fork) ALONE (close_range) ALONE (closefrom) ALONE (tee) ALONE (vmsplice)
ALONE (execve) ALONE (execv) ALONE (execvp) ALONE (execvpe) ALONE (fexecve)
ALONE (execveat)
ALONE (aio_read) ALONE (aio_write) ALONE (aio_fsync) ALONE (lio_listio)
ALONE (aio_read64) ALONE (aio_write64) ALONE (aio_fsync64) ALONE (lio_listio64)
ALONE (preadv2) ALONE (pwritev2) ALONE (preadv64v2) ALONE (pwritev64v2)
ALONE (ftw) ALONE (ftw64) ALONE (nftw) ALONE (nftw64) ALONE (wordexp)
ALONE_OR (fts_open, 0) ALONE_OR (fts64_open, 0) ALONE_OR (getpass, 0)
    /* clang-format on */
