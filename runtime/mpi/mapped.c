/* Writing and dropping the pages of a private mapping.  A page that this rank
   has stored to is no longer the file's, and /proc/self/pagemap says which
   those are, whatever code did the storing.  A page that is dropped shows the
   file again.  */

#include "mpi/mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/array.h"
#include "mpi/world/collective.h"
#include "mpi/world/private.h"

enum
{
  BATCH_PAGES = 2048,
  /* Each run that is mapped shared adds two to the kernel's count of mappings,
     which is limited to 65530.  */
  MAX_SHARED_RUNS = 16384,
  MIN_SHARED_RUN = 64 << 10
};

/* See the kernel's Documentation/admin-guide/mm/pagemap.rst.  */
#define PAGE_PRESENT (UINT64_C (1) << 63)
#define PAGE_SWAPPED (UINT64_C (1) << 62)
#define PAGE_OF_FILE (UINT64_C (1) << 61)

enum page_state
{
  ABSENT,
  CLEAN,
  DIRTY,
  NEEDED
};

static int pagemap = -1;
static struct ncx_set shared_runs; /* By address.  */

int
ncx_map_keeper_start (void)
{
  if (pagemap < 0)
    pagemap = open ("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  return pagemap < 0 ? errno : 0;
}

static struct ncx_segment
addresses_of (const struct ncx_mapping *mapping, size_t low, size_t high)
{
  return ncx_addresses ((uintptr_t)mapping->base + low,
                        (uintptr_t)mapping->base + high);
}

/* The first run of ADDRESSES that this rank writes; empty if there is none.
   While the program has threads, rank 0 has all data and no rank waits for
   another, so it writes them all.  */

static struct ncx_segment
next_own (struct ncx_segment addresses)
{
  for (const struct ncx_array *array;
       !ncx_world_has_user_threads () && (array = ncx_array_find (addresses));)
    {
      int64_t base = array->base;
      int self[NCX_MAX_FIELD_RANK];

      if (ncx_world.rank == 0 && addresses.low < base)
        return (struct ncx_segment){ addresses.low, base };
      ncx_grid_locate (&array->grid, ncx_world.rank, self);
      struct ncx_segment run = ncx_grid_next (
          &array->grid, self, ncx_array_offsets (array, addresses));
      if (!ncx_segment_is_empty (run))
        return (struct ncx_segment){ base + run.low, base + run.high };
      addresses.low = base + array->size;
    }
  return ncx_world.rank == 0 ? addresses : (struct ncx_segment){ 0, 0 };
}

/* While rank 0 takes over, the addresses that this rank writes instead.  */
static const struct ncx_set *entrusted;

static struct ncx_segment
next_entrusted (struct ncx_segment addresses)
{
  int64_t low = 0, high = entrusted->count;

  while (low < high)
    if (entrusted->runs[(low + high) / 2].high <= addresses.low)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low < entrusted->count
             ? ncx_segment_meet (entrusted->runs[low], addresses)
             : (struct ncx_segment){ 0, 0 };
}

static int
write_own (const struct ncx_mapping *mapping, struct ncx_segment addresses)
{
  for (struct ncx_segment run;
       !ncx_segment_is_empty (run = entrusted ? next_entrusted (addresses)
                                              : next_own (addresses));)
    {
      ssize_t done = TEMP_FAILURE_RETRY (
          pwrite (mapping->fd, (char *)run.low, run.high - run.low,
                  (char *)run.low - mapping->base));
      if (done < 0)
        return errno;
      addresses.low = run.low + done;
    }
  return 0;
}

/* A halo may be arriving in PAGE even now.  */

static bool
has_halo (struct ncx_segment page)
{
  for (const struct ncx_array *array = ncx_array_find (page); array;
       array = ncx_array_find_next (array, page))
    for (int i = 0; i < array->peer_count; i++)
      if (ncx_set_meets (&array->peers[i].got,
                         ncx_array_offsets (array, page)))
        return true;
  return false;
}

/* Is PAGE all in one field, and relied on only at its homes?  */

static bool
is_stale (struct ncx_segment page)
{
  static struct ncx_set current;
  const struct ncx_array *field = ncx_array_find (page);

  if (!field || !field->is_field
      || !ncx_segment_covers (ncx_array_addresses (field), page))
    return false;

  struct ncx_segment offsets = ncx_array_offsets (field, page);
  struct ncx_set view = ncx_set_view (&offsets);
  ncx_set_copy (&current, &view);
  ncx_set_subtract (&current, &field->stale);
  return current.count == 0;
}

static enum page_state
state_of (uint64_t entry, struct ncx_segment page, bool evicting)
{
  if (!(entry & (PAGE_PRESENT | PAGE_SWAPPED)))
    return ABSENT;
  if (evicting && has_halo (page))
    return NEEDED;
  if (entry & PAGE_OF_FILE)
    return CLEAN;
  return !evicting || is_stale (page) ? DIRTY : NEEDED;
}

static int
treat_run (const struct ncx_mapping *mapping, struct ncx_segment run,
           enum page_state state, bool evicting)
{
  int error = state == DIRTY ? write_own (mapping, run) : 0;

  if (!error && evicting && (state == CLEAN || state == DIRTY))
    madvise ((void *)run.low, run.high - run.low, MADV_DONTNEED);
  return error;
}

/* BATCH starts a page, and ends one or the mapping.  */

static int
treat_batch (const struct ncx_mapping *mapping, struct ncx_segment batch,
             bool evicting)
{
  uint64_t entries[BATCH_PAGES];
  int64_t size = getpagesize (),
          count = (batch.high - batch.low - 1) / size + 1;
  struct ncx_segment run = { batch.low, batch.low };
  enum page_state state = ABSENT;
  int error = 0;

  if (pread (pagemap, entries, count * sizeof *entries,
             batch.low / size * sizeof *entries)
      != count * (ssize_t)sizeof *entries)
    return EIO;
  for (int64_t k = 0; k < count && !error; k++)
    {
      struct ncx_segment page
          = { run.high, ncx_least (run.high + size, batch.high) };
      enum page_state next = state_of (entries[k], page, evicting);
      if (next != state)
        {
          error = treat_run (mapping, run, state, evicting);
          run.low = page.low;
          state = next;
        }
      run.high = page.high;
    }
  return error ? error : treat_run (mapping, run, state, evicting);
}

static int
treat (const struct ncx_mapping *mapping, struct ncx_segment addresses,
       bool evicting)
{
  int64_t step = (int64_t)BATCH_PAGES * getpagesize ();
  int error = 0;

  for (int64_t at = addresses.low; at < addresses.high && !error; at += step)
    error = treat_batch (
        mapping,
        (struct ncx_segment){ at, ncx_least (at + step, addresses.high) },
        evicting);
  return error;
}

int
ncx_map_write_own (const struct ncx_mapping *mapping)
{
  return treat (mapping, addresses_of (mapping, 0, mapping->size), false);
}

/* Set STALE to those of ADDRESSES that only their homes have.  */

static void
find_stale (struct ncx_segment addresses, struct ncx_set *stale)
{
  for (const struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    for (int64_t k = 0; k < array->stale.count; k++)
      ncx_set_append (stale,
                      ncx_addresses (array->base + array->stale.runs[k].low,
                                     array->base + array->stale.runs[k].high));
  ncx_set_sort (stale);
}

int
ncx_map_write_rank_0s_view (const struct ncx_mapping *mapping)
{
  struct ncx_segment all = addresses_of (mapping, 0, mapping->size);
  struct ncx_set stale = { 0 }, own = { 0 }, current = { 0 };

  find_stale (all, &stale);
  for (struct ncx_segment rest = all, run;
       !ncx_segment_is_empty (run = next_own (rest)); rest.low = run.high)
    ncx_set_append (&own, run);
  ncx_set_sort (&own);
  ncx_set_intersect (&own, &stale);
  if (ncx_world.rank == 0)
    ncx_set_add (&current, all);
  ncx_set_subtract (&current, &stale);
  ncx_set_unite (&own, &current);

  entrusted = &own;
  int error = ncx_map_write_own (mapping);
  entrusted = NULL;
  ncx_set_release (&stale);
  ncx_set_release (&own);
  ncx_set_release (&current);
  return error;
}

void
ncx_map_fail (const struct ncx_mapping *mapping, int error)
{
  ncx_world_fail ("rank %d cannot write the mapped file '%s': %s",
                  ncx_world.rank, mapping->path, strerror (error));
}

/* Another thread could store to a page between its writing and dropping, or
   change the table of arrays.  */

static bool
is_alone (void)
{
  return ncx_world_on_main_thread () && !ncx_world_has_user_threads ();
}

static void
evict (const struct ncx_mapping *mapping, size_t low, size_t high)
{
  int error = is_alone ()
                  ? treat (mapping, addresses_of (mapping, low, high), true)
                  : 0;

  if (error)
    ncx_map_fail (mapping, error);
}

static bool
is_own (const struct ncx_mapping *mapping, size_t low, size_t high)
{
  return is_alone ()
         && !ncx_segment_is_empty (
             next_own (addresses_of (mapping, low, high)));
}

const struct ncx_keeper ncx_map_keeper = { is_own, evict };

void
ncx_map_spill (struct ncx_segment addresses)
{
  if (!ncx_map_is_over_budget)
    return;

  const struct ncx_mapping *mapping = ncx_mapping_at (addresses.low);
  if (mapping)
    {
      size_t low = (char *)addresses.low - mapping->base;
      size_t high = (char *)addresses.high - mapping->base;
      evict (mapping, low - low % getpagesize (),
             high == mapping->size ? high : high - high % getpagesize ());
    }
}

static void
remap (const struct ncx_mapping *mapping, struct ncx_segment run, int flags)
{
  if (mmap ((void *)run.low, run.high - run.low, PROT_READ | PROT_WRITE,
            flags | MAP_FIXED, mapping->fd, (char *)run.low - mapping->base)
      == MAP_FAILED)
    ncx_map_fail (mapping, errno);
}

static void
share_run (const struct ncx_mapping *mapping, struct ncx_segment run)
{
  int64_t size = getpagesize ();
  struct ncx_segment pages
      = { (run.low + size - 1) / size * size, run.high / size * size };

  if (pages.high - pages.low < MIN_SHARED_RUN)
    return;

  int error = treat (mapping, pages, false);
  if (error)
    ncx_map_fail (mapping, error);
  remap (mapping, pages, MAP_SHARED);
  ncx_set_add (&shared_runs, pages);
}

void
ncx_map_field_starts (struct ncx_segment addresses)
{
  const struct ncx_mapping *mapping = ncx_mapping_at (addresses.low);

  if (!mapping)
    return;
  /* A slower rank may still be reading from the file what is now ours.  */
  ncx_collective_all (true);
  if (!is_alone ())
    return;
  for (struct ncx_segment run;
       shared_runs.count < MAX_SHARED_RUNS
       && !ncx_segment_is_empty (run = next_own (addresses));
       addresses.low = run.high)
    share_run (mapping, run);
}

void
ncx_map_make_private (struct ncx_segment addresses)
{
  if (!ncx_set_meets (&shared_runs, addresses))
    return;
  NCX_FOR_EACH_RUN (run, &shared_runs, addresses)
    {
      const struct ncx_mapping *mapping = ncx_mapping_at (run.low);
      if (mapping)
        remap (mapping, run, MAP_PRIVATE | MAP_NORESERVE);
    }
  ncx_set_remove (&shared_runs, addresses);
}
