/* The table of the arrays that are spread over ranks; array.h gives the rules
   of coherence.  It is kept in two orders: by address, for finding the array
   of an access, and by serial number, for collective passes, since that order
   is the same on all ranks.  */

#include "mpi/array.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "mpi/libc/handlers.h"
#include "mpi/mapped.h"
#include "mpi/plan/watch.h"
#include "mpi/readahead.h"

struct ncx_array *ncx_arrays;

static struct ncx_array **by_address;
static int64_t array_count, last_serial;

struct ncx_array *
ncx_array_new (struct ncx_segment addresses, const struct ncx_grid *grid)
{
  struct ncx_array *array = ncx_allocate (1, sizeof *array);
  struct ncx_extent block;

  array->base = addresses.low;
  array->size = addresses.high - addresses.low;
  array->in_block = ncx_storage_find (array->base, &block);
  array->grid = *grid;
  return array;
}

void
ncx_array_free (struct ncx_array *array)
{
  for (int i = 0; i < array->peer_count; i++)
    {
      ncx_set_release (&array->peers[i].sent);
      ncx_set_release (&array->peers[i].got);
    }
  free (array->peers);
  ncx_moves_let_go (array->grid.moves);
  ncx_set_release (&array->stale);
  ncx_set_release (&array->refreshed);
  ncx_set_release (&array->young);
  ncx_set_release (&array->old);
  ncx_set_release (&array->litter);
  ncx_set_release (&array->history.probes);
  ncx_set_release (&array->expected);
  free (array);
}

/* The position of the first array that ends after ADDRESS.  */

static int64_t
position (int64_t address)
{
  int64_t low = 0, high = array_count;

  while (low < high)
    {
      int64_t middle = low + (high - low) / 2;
      if (ncx_array_addresses (by_address[middle]).high > address)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}

/* The link in the list by serial that points to ARRAY.  */

static struct ncx_array **
link_to (const struct ncx_array *array)
{
  struct ncx_array **link = &ncx_arrays;

  while (*link != array)
    link = &(*link)->next;
  return link;
}

void
ncx_array_enter (struct ncx_array *array)
{
  int64_t at = position (array->base);

  by_address
      = ncx_reallocate (by_address, array_count + 1, sizeof *by_address);
  memmove (by_address + at + 1, by_address + at,
           (array_count++ - at) * sizeof *by_address);
  by_address[at] = array;
  array->serial = ++last_serial;
  *link_to (NULL) = array;
  if (ncx_mapping_at (array->base))
    ncx_handlers_defer_deaths (true);
  ncx_watch_change (ncx_array_addresses (array));
}

void
ncx_array_remove (struct ncx_array *array)
{
  int64_t at = position (array->base);

  memmove (by_address + at, by_address + at + 1,
           (--array_count - at) * sizeof *by_address);
  *link_to (array) = array->next;
  ncx_map_make_private (ncx_array_addresses (array));
  ncx_watch_change (ncx_array_addresses (array));
  ncx_array_free (array);
}

struct ncx_array *
ncx_array_find (struct ncx_segment addresses)
{
  int64_t at = position (addresses.low);

  if (at == array_count || ncx_segment_is_empty (addresses)
      || (int64_t)by_address[at]->base >= addresses.high)
    return NULL;
  return by_address[at];
}

struct ncx_array *
ncx_array_find_next (const struct ncx_array *array,
                     struct ncx_segment addresses)
{
  addresses.low = ncx_array_addresses (array).high;
  return ncx_array_find (addresses);
}

struct ncx_segment
ncx_array_gap (struct ncx_segment addresses)
{
  int64_t at = position (addresses.low);

  return (struct ncx_segment){
    at > 0 ? ncx_array_addresses (by_address[at - 1]).high : 0,
    at < array_count ? (int64_t)by_address[at]->base : NCX_FAR
  };
}

struct ncx_peer *
ncx_array_peer (struct ncx_array *array, int rank)
{
  int low = 0, high = array->peer_count;

  while (low < high)
    {
      int middle = low + (high - low) / 2;
      if (array->peers[middle].rank == rank)
        return &array->peers[middle];
      if (array->peers[middle].rank > rank)
        high = middle;
      else
        low = middle + 1;
    }
  array->peers = ncx_reallocate (array->peers, array->peer_count + 1,
                                 sizeof *array->peers);
  memmove (array->peers + low + 1, array->peers + low,
           (array->peer_count++ - low) * sizeof *array->peers);
  array->peers[low] = (struct ncx_peer){ .rank = rank };
  return &array->peers[low];
}

void
ncx_array_invalidate (struct ncx_array *array, const struct ncx_set *written)
{
  ncx_array_invalidate_for (array, &(struct ncx_writer){ 0 }, written);
}

void
ncx_array_refresh (struct ncx_array *array, const struct ncx_set *offsets)
{
  ncx_set_subtract (&array->stale, offsets);
  array->refreshes++;
  if (array->refreshed.count + offsets->count > array->stale.count)
    array->writer = 0;
  else if (array->writer)
    ncx_set_unite (&array->refreshed, offsets);
}

void
ncx_array_invalidate_for (struct ncx_array *array, struct ncx_writer *writer,
                          const struct ncx_set *written)
{
  bool repeats = writer->serial && writer->serial == array->writer;

  if (repeats)
    ncx_set_intersect (&array->refreshed, written);
  if (writer->refreshes != array->refreshes + 1)
    ncx_set_unite (&array->stale, repeats ? &array->refreshed : written);
  writer->refreshes = array->refreshes + 1;
  array->writer = writer->serial;
  array->refreshed.count = 0;
  for (int i = 0; i < array->peer_count; i++)
    {
      ncx_set_subtract (&array->peers[i].sent, written);
      ncx_set_subtract (&array->peers[i].got, written);
    }
  ncx_readahead_restart (array);
  array->is_written = false;
}

int64_t
ncx_set_weight (const struct ncx_set *set)
{
  return ncx_set_size (set) + set->count * NCX_RUN_WEIGHT;
}

/* Linux maps the main thread's stack above everything else that a program
   can write.  */

bool
ncx_address_is_on_stack (uintptr_t address)
{
  return address >= (uintptr_t)__builtin_frame_address (0);
}

/* The flags of OBJECT's segment that has ADDRESS, or zero.  */

static int
flags_at (struct dl_phdr_info *object, size_t size, void *address)
{
  (void)size;
  for (const ElfW (Phdr) *segment = object->dlpi_phdr;
       segment != object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD
        && (uintptr_t)address - object->dlpi_addr - segment->p_vaddr
               < segment->p_memsz)
      return (int)segment->p_flags;
  return 0;
}

bool
ncx_address_is_static (uintptr_t address)
{
  return dl_iterate_phdr (flags_at, (void *)address);
}

bool
ncx_address_is_constant (uintptr_t address)
{
  int flags = dl_iterate_phdr (flags_at, (void *)address);

  return flags && !(flags & PF_W);
}
