/* Running the first trips of a loop with no effect, to see an address of each
   array whose subscripts come from data; see ncx-abi-witness.h.  The trips go
   in order and read their own stores, so they take the real loop's course.  */

#include "ncx-abi-witness.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>

#include "storage/storage.h"

enum
{
  MAX_STORES = 64,
  MAX_STORE_SIZE = 32,
  /* A run may take a few trips, and this share of the rest.  */
  FREE_TRIPS = 4,
  TRIP_SHARE = 256,
  MAX_ACCESSES = 1 << 14
};

struct kept_store
{
  _Alignas(MAX_STORE_SIZE) char bytes[MAX_STORE_SIZE];
  struct ncx_extent place;
};

struct ncx_dry_run
{
  void *way_out[5];
  uintptr_t *blocks;
  int64_t missing;
  int accesses, store_count;
  struct kept_store stores[MAX_STORES];
};

static _Noreturn void
stop (struct ncx_dry_run *run)
{
  __builtin_longjmp (run->way_out, 1);
}

void *
ncx_dry_run_place (struct ncx_dry_run *run, void *address, size_t size,
                   bool write)
{
  struct ncx_extent place = ncx_extent_at (address, size);
  if (++run->accesses > MAX_ACCESSES)
    stop (run);
  for (struct kept_store *it = run->stores;
       it < run->stores + run->store_count; it++)
    if (it->place.low == place.low && it->place.high == place.high)
      return it->bytes;
    else if (ncx_extent_overlaps (it->place, place))
      stop (run);

  if (!write)
    {
      ncx_touch (NULL, address, size, false);
      return address;
    }
  if (run->store_count == MAX_STORES || size > MAX_STORE_SIZE)
    stop (run);
  run->stores[run->store_count].place = place;
  return run->stores[run->store_count++].bytes;
}

void
ncx_dry_run_witness (struct ncx_dry_run *run, int64_t number,
                     const void *address)
{
  struct ncx_extent block;
  if (run->blocks[number])
    return;
  run->blocks[number] = ncx_storage_find_object ((uintptr_t)address, &block)
                            ? block.low
                            : NCX_IN_NO_BLOCK;
  if (--run->missing == 0)
    stop (run);
}

static __attribute__ ((noinline)) void
run_trips (struct ncx_dry_run *run, ncx_dry_trip *trip, const int64_t *args,
           int64_t count)
{
  if (!__builtin_setjmp (run->way_out))
    for (int64_t number = 0; number < count; number++)
      trip (args, run, &number);
}

void
ncx_dry_run (ncx_dry_trip *trip, const int64_t *args, int64_t trips,
             uintptr_t *blocks, int64_t count)
{
  struct ncx_dry_run run;
  run.blocks = memset (blocks, 0, count * sizeof *blocks);
  run.missing = count;
  run.accesses = run.store_count = 0;
  if (fegetexcept () > 0)
    return;

  int error = errno, old_flags = fetestexcept (FE_ALL_EXCEPT);
  run_trips (&run, trip, args,
             ncx_min (trips, FREE_TRIPS + trips / TRIP_SHARE));
  int raised = fetestexcept (FE_ALL_EXCEPT & ~old_flags);
  if (raised)
    feclearexcept (raised);
  errno = error;
}
