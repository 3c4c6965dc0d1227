/* Copying a set of addresses to one buffer and back, on the pool.  */

#include "queue/ahead/checkpoint.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "threads/pool.h"

enum
{
  ROOM_FRACTION = 8, /* Of a process's share of the node's memory.  */
  HUGE_PAGE = 2 << 20
};

/* Faults on small pages would cost several times as much as the copying.  */

bool
ncx_checkpoint_reserve (struct ncx_checkpoint *checkpoint, int processes)
{
  int64_t size = ncx_set_size (&checkpoint->addresses);
  if (size <= checkpoint->capacity)
    return true;
  if (size / getpagesize ()
      > sysconf (_SC_PHYS_PAGES) / processes / ROOM_FRACTION)
    return false;

  void *copy;
  if (posix_memalign (&copy, size < HUGE_PAGE ? sizeof copy : HUGE_PAGE, size))
    return false;
  if (size >= HUGE_PAGE)
    madvise (copy, size, MADV_HUGEPAGE);
  free (checkpoint->copy);
  checkpoint->copy = copy;
  checkpoint->capacity = size;
  return true;
}

struct transfer
{
  const struct ncx_checkpoint *checkpoint;
  int64_t size, shares;
  bool restores;
};

/* Copy the bytes of one SHARE of the buffer.  */

static void
copy_share (void *data, int64_t share)
{
  const struct transfer *transfer = data;
  const struct ncx_set *addresses = &transfer->checkpoint->addresses;
  struct ncx_segment own = ncx_segment_share (
      (struct ncx_segment){ 0, transfer->size }, share, transfer->shares);
  for (int64_t k = 0, at = 0; k < addresses->count && at < own.high;
       at += ncx_segment_length (addresses->runs[k++]))
    {
      struct ncx_segment run = ncx_segment_meet (
          own, (struct ncx_segment){
                   at, at + ncx_segment_length (addresses->runs[k]) });
      if (ncx_segment_is_empty (run))
        continue;
      char *array = (char *)(addresses->runs[k].low + run.low - at);
      char *copy = transfer->checkpoint->copy + run.low;
      memcpy (transfer->restores ? array : copy,
              transfer->restores ? copy : array, run.high - run.low);
    }
}

static void
copy_all (const struct ncx_checkpoint *checkpoint, bool restores)
{
  struct transfer transfer
      = { checkpoint, ncx_set_size (&checkpoint->addresses), ncx_pool_size (),
          restores };
  ncx_pool_for (transfer.shares, copy_share, &transfer);
}

void
ncx_checkpoint_take (struct ncx_checkpoint *checkpoint)
{
  copy_all (checkpoint, false);
  checkpoint->old_flags = fetestexcept (FE_ALL_EXCEPT);
}

void
ncx_checkpoint_hide_flags (struct ncx_checkpoint *checkpoint)
{
  checkpoint->new_flags
      = fetestexcept (FE_ALL_EXCEPT & ~checkpoint->old_flags);
  if (checkpoint->new_flags)
    feclearexcept (checkpoint->new_flags);
}

void
ncx_checkpoint_commit (const struct ncx_checkpoint *checkpoint)
{
  if (checkpoint->new_flags)
    fesetexcept (checkpoint->new_flags);
}

void
ncx_checkpoint_restore (const struct ncx_checkpoint *checkpoint)
{
  copy_all (checkpoint, true);
}

void
ncx_checkpoint_release (struct ncx_checkpoint *checkpoint)
{
  ncx_set_release (&checkpoint->addresses);
  free (checkpoint->copy);
  *checkpoint = (struct ncx_checkpoint){ 0 };
}
