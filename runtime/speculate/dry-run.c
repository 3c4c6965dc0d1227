/* Running the start of a loop with no effect, to see an address in each array
   that the description does not place; see ncx-abi-witness.h.  The trips go in
   order and read their own stores, so they take the real loop's course.  The
   latest stores are kept.  Of the others only a hull for each statement is,
   and a load from there ends the run.  */

#include "speculate/dry-run.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>

#include "core/environment.h"
#include "footprint/reach.h"
#include "speculate/generators.h"
#include "storage/storage.h"

enum
{
  MAX_STORES = 64,
  MAX_STORE_SIZE = 32,
  HULLS = 16,
  MAX_LOANS = 4,
  MAX_LOAN_SIZE = 512,
  /* A run may take so many operations, and this share of the nest's.  */
  FREE_WORK = 1 << 16,
  WORK_SHARE = 8,
  /* In place of the first with NCX_MIN_WORK=0.  */
  AMPLE_WORK = 1 << 22,
  WANTED = -1 /* In place of a witness.  */
};

struct kept_store
{
  _Alignas(MAX_STORE_SIZE) char bytes[MAX_STORE_SIZE];
  struct ncx_extent place;
  int64_t site;
};

/* A variable that a callee writes, with its bytes from before the run.  */
struct loan
{
  void *address;
  size_t size;
  char bytes[MAX_LOAN_SIZE];
};

struct ncx_dry_run
{
  void *way_out[5];
  int64_t *args;
  int missing;
  bool has_ended;
  int error, flags;        /* The program's errno and exception flags.  */
  ncx_read_test *may_read; /* NULL at a launch.  */
  void *data;
  struct ncx_extent spoilt[HULLS];
  int64_t store_count;
  int loan_count;
  struct ncx_seeds seeds;
  struct kept_store stores[MAX_STORES];
  struct loan loans[MAX_LOANS];
};

static _Noreturn void
stop (struct ncx_dry_run *run)
{
  __builtin_longjmp (run->way_out, 1);
}

static void
spoil (struct ncx_dry_run *run, int64_t site, struct ncx_extent place)
{
  struct ncx_extent *hull = &run->spoilt[site % HULLS];
  *hull = ncx_extent_join (*hull, place);
}

/* The store to just that PLACE, or NULL if none has touched it.  */

static struct kept_store *
find_store (struct ncx_dry_run *run, struct ncx_extent place)
{
  for (int k = 0; k < run->store_count && k < MAX_STORES; k++)
    if (ncx_extent_overlaps (run->stores[k].place, place))
      {
        if (memcmp (&run->stores[k].place, &place, sizeof place) != 0)
          stop (run);
        return &run->stores[k];
      }
  return NULL;
}

static void
save_environment (struct ncx_dry_run *run)
{
  run->error = errno;
  run->flags = fetestexcept (FE_ALL_EXCEPT);
}

static void
restore_environment (const struct ncx_dry_run *run)
{
  int raised = fetestexcept (FE_ALL_EXCEPT & ~run->flags);
  if (raised)
    feclearexcept (raised);
  errno = run->error;
}

/* Waiting nests may run here, and what they raise is the program's.  */

static void
announce (struct ncx_dry_run *run, const void *address, size_t size,
          bool write)
{
  restore_environment (run);
  ncx_touch (NULL, address, size, write);
  save_environment (run);
}

static void *
load (struct ncx_dry_run *run, void *address, size_t size)
{
  struct ncx_extent place = ncx_extent_at (address, size);
  for (int k = 0; k < HULLS; k++)
    if (ncx_extent_overlaps (run->spoilt[k], place))
      stop (run);
  struct kept_store *kept = find_store (run, place);
  if (kept)
    return kept->bytes;
  if (!run->may_read)
    announce (run, address, size, false);
  else if (!run->may_read (run->data, place))
    stop (run);
  return address;
}

static void *
store (struct ncx_dry_run *run, int64_t site, struct ncx_extent place)
{
  struct kept_store *kept = find_store (run, place);
  if (kept)
    return kept->bytes;
  if (place.high - place.low > MAX_STORE_SIZE)
    stop (run);
  kept = &run->stores[run->store_count % MAX_STORES];
  if (run->store_count++ >= MAX_STORES)
    spoil (run, kept->site, kept->place);
  kept->place = place;
  kept->site = site;
  return kept->bytes;
}

/* An early run may have other threads beside it, so it changes nothing.  */

static void
borrow (struct ncx_dry_run *run, void *address, size_t size)
{
  for (int k = 0; k < run->loan_count; k++)
    if (run->loans[k].address == address)
      return;
  if (run->may_read || run->loan_count == MAX_LOANS || size > MAX_LOAN_SIZE)
    stop (run);
  announce (run, address, size, true);
  struct loan *loan = &run->loans[run->loan_count++];
  loan->address = address;
  loan->size = size;
  memcpy (loan->bytes, address, size);
}

/* A launch gives the block, so that calls with other data have equal keys.  */

static void
note_witness (struct ncx_dry_run *run, int64_t number, uintptr_t address)
{
  struct ncx_extent block;
  if (run->args[number] != WANTED)
    return;
  if (!run->may_read)
    address = ncx_storage_find_object (address, &block) ? block.low
                                                        : NCX_IN_NO_BLOCK;
  run->args[number] = (int64_t)address;
  if (--run->missing == 0)
    stop (run);
}

void *
ncx_dry_run_note (struct ncx_dry_run *run, int event, int64_t number,
                  void *address, size_t size)
{
  switch ((enum ncx_dry_event)event)
    {
    case NCX_DRY_LOAD:
      return load (run, address, size);
    case NCX_DRY_STORE:
      return store (run, number, ncx_extent_at (address, size));
    case NCX_DRY_COPY:
      if (size == SIZE_MAX || (size && load (run, address, size) != address))
        stop (run);
      break;
    case NCX_DRY_BORROW:
      borrow (run, address, size);
      break;
    case NCX_DRY_SPOIL:
      spoil (run, number, ncx_extent_at (address, size));
      break;
    case NCX_DRY_SPOIL_ALL:
      spoil (run, number, NCX_ALL_MEMORY);
      break;
    case NCX_DRY_WITNESS:
      note_witness (run, number, (uintptr_t)address);
      break;
    case NCX_DRY_DRAWS:
      ncx_seeds_read (&run->seeds, (unsigned)number);
      break;
    case NCX_DRY_END:
      run->has_ended = true;
      break;
    }
  return address;
}

/* The stores need no clearing.  */

static void
begin (struct ncx_dry_run *run, int64_t *args, ncx_read_test *may_read,
       void *data)
{
  memset (run, 0, offsetof (struct ncx_dry_run, seeds.table));
  run->args = args;
  run->may_read = may_read;
  run->data = data;
}

static void
want (struct ncx_dry_run *run, const struct ncx_access *access)
{
  if (access->witness && run->args[access->witness - 1] != WANTED)
    {
      run->args[access->witness - 1] = WANTED;
      run->missing++;
    }
}

static __attribute__ ((noinline)) void
call (struct ncx_dry_run *run, ncx_dry_run_code *code, const int64_t *inputs,
      int64_t budget)
{
  if (!__builtin_setjmp (run->way_out))
    code (inputs, run, &budget);
}

/* Run CODE for the wanted witnesses, and leave no trace of that.  */

static void
seek (struct ncx_dry_run *run, ncx_dry_run_code *code, const int64_t *inputs,
      int64_t budget)
{
  if (!run->missing || fegetexcept () > 0)
    return;
  save_environment (run);
  call (run, code, inputs, budget);
  for (int k = 0; k < run->loan_count; k++)
    memcpy (run->loans[k].address, run->loans[k].bytes, run->loans[k].size);
  ncx_seeds_write (&run->seeds);
  restore_environment (run);
}

static void
finish (struct ncx_dry_run *run, const struct ncx_nest *nest)
{
  const struct ncx_access *all = NCX_TABLE (nest, struct ncx_access, accesses);
  for (int k = 0; k < nest->accesses.count; k++)
    if (all[k].witness && run->args[all[k].witness - 1] == WANTED)
      run->args[all[k].witness - 1] = run->has_ended ? NCX_NEVER_ACCESSED : 0;
}

static bool
is_mapped (void *data, struct ncx_extent bytes)
{
  (void)data;
  return ncx_storage_is_accessible (bytes.low, bytes.high - bytes.low, false);
}

/* The start of the block of CODE's one witness, or 0.  */

static uintptr_t
find_block (ncx_dry_run_code *code, const int64_t *inputs)
{
  struct ncx_dry_run run;
  struct ncx_extent block;
  int64_t witness = WANTED;
  begin (&run, &witness, is_mapped, NULL);
  run.missing = 1;
  seek (&run, code, inputs, FREE_WORK);
  return !run.missing && ncx_storage_find_holder (witness, &block) ? block.low
                                                                   : 0;
}

void
ncx_dry_run (ncx_dry_run_code *code, const int64_t *inputs,
             const struct ncx_nest *nest, int64_t *args, int64_t work)
{
  if (!nest)
    {
      args[0] = (int64_t)find_block (code, inputs);
      return;
    }
  struct ncx_dry_run run;
  struct ncx_binding binding;
  ncx_nest_check_version (nest);
  begin (&run, args, NULL, NULL);
  if (ncx_binding_init (&binding, nest, args))
    for (int k = 0; k < nest->accesses.count; k++)
      if (ncx_access_lacks_witness (&binding, k))
        want (&run, ncx_binding_access (&binding, k));
  ncx_binding_release (&binding);
  seek (&run, code, inputs,
        (ncx_settings.min_work ? FREE_WORK : AMPLE_WORK) + work / WORK_SHARE);
  finish (&run, nest);
}

void
ncx_dry_run_early (ncx_dry_run_code *code, const int64_t *inputs,
                   const struct ncx_nest *nest, int64_t *args,
                   ncx_read_test *may_read, void *data)
{
  struct ncx_dry_run run;
  begin (&run, args, may_read, data);
  for (int k = 0; k < nest->accesses.count; k++)
    want (&run, &NCX_TABLE (nest, struct ncx_access, accesses)[k]);
  seek (&run, code, inputs, FREE_WORK);
  finish (&run, nest);
}
