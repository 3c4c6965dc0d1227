#include "queue/holder.h"

#include <errno.h>

#include "ncx-abi-queue.h"

static _Thread_local struct ncx_holder *present;

bool
ncx_holder_is (const struct ncx_holder *holder)
{
  return present == holder;
}

void
ncx_holder_set (struct ncx_holder *holder)
{
  present = holder;
  __atomic_fetch_add (&ncx_queues_in_use, holder ? 1 : -1, __ATOMIC_RELAXED);
}

void
ncx_holder_touch (struct ncx_extent bytes, bool write)
{
  int error = errno;
  if (present)
    present->touch (present, bytes, write);
  errno = error;
}

void
ncx_holder_release (void)
{
  struct ncx_holder *holder = present;
  if (!holder)
    return;
  int error = errno;
  ncx_holder_set (NULL);
  holder->release (holder);
  errno = error;
}
