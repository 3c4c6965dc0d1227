/* Finding out whether memory can be touched, without risking a fault.  */

#include <errno.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "storage/storage.h"

/* No system has smaller pages.  */
enum
{
  PAGE = 4096
};

/* The kernel answers EFAULT where the program would get a signal.  One futex
   operation only compares a word, and the other atomically adds zero to it.
   Neither is noticed by anyone but a waiter, who must expect spurious
   wake-ups.  */

static bool
word_is_accessible (uintptr_t word, bool write)
{
  uint32_t unused = 0;
  long outcome
      = write ? syscall (SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0L,
                         word, FUTEX_OP (FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 1))
              : syscall (SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0L,
                         &unused, 0);
  return outcome >= 0 || errno == EAGAIN;
}

bool
ncx_storage_is_accessible (uintptr_t address, size_t size, bool write)
{
  uintptr_t end;
  if (address < PAGE || __builtin_add_overflow (address, size, &end))
    return false;

  int saved_errno = errno;
  bool accessible = true;
  for (uintptr_t word = address & -sizeof (uint32_t); accessible && word < end;
       word = (word | (PAGE - 1)) + 1)
    accessible = word_is_accessible (word, write);
  errno = saved_errno;
  return accessible;
}

void *
ncx_address_probe (void *address, size_t size, bool write)
{
  static _Thread_local _Alignas(32) unsigned char scratch[32];
  if (ncx_storage_is_accessible ((uintptr_t)address, size, write))
    return address;
  return memset (scratch, 0, sizeof scratch);
}
