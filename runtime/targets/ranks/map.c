/* ncx_map and ncx_unmap for ranks.  Rank 0 prepares the file, every rank opens
   it, and all get the same result.  */

#include "ncx.h"

#include <errno.h>
#include <unistd.h>

#include "map/local.h"
#include "map/ranks.h"
#include "mpi/world/collective.h"
#include "mpi/libc/call.h"
#include "mpi/region.h"
#include "mpi/share.h"
#include "mpi/window.h"

static pid_t mapper; /* A child of a fork has copies of the pages.  */

static void
fold_errors (const void *context, void *into, const void *later)
{
  (void)context;
  if (!*(int *)into)
    *(int *)into = *(const int *)later;
}

/* Wait for all ranks, and return the first of their ERRORs.  */

static int
agree (const char *name, int error)
{
  ncx_call_step (name, 0);
  ncx_collective_reduce (&error, sizeof error, fold_errors, NULL);
  return error;
}

static int
open_and_map (struct ncx_file *file, const char *path, size_t bytes,
              struct ncx_mapping **mapping)
{
  int error = ncx_world.rank == 0 ? 0 : ncx_file_join (file, path, bytes);

  if (error || (error = ncx_map_keeper_start ()))
    return error;
  *mapping
      = ncx_mapping_start (file, bytes, &ncx_map_keeper, ncx_world.node_ranks);
  return *mapping ? 0 : errno;
}

void *
ncx_map (const char *path, size_t bytes)
{
  struct ncx_file file = { .fd = -1 };
  struct ncx_mapping *mapping = NULL;
  int users_errno = errno, error = 0;

  if (ncx_world.size <= 1)
    return ncx_map_locally (path, bytes);
  if (!ncx_call_is_together ())
    ncx_call_refuse ("map a file");

  mapper = getpid ();
  if (ncx_call_changes ("ncx_map"))
    error = ncx_file_prepare (&file, path, bytes);
  if (!(error = agree ("ncx_map", error)))
    error = agree ("ncx_map", open_and_map (&file, path, bytes, &mapping));
  if (error && mapping)
    ncx_mapping_discard (ncx_mapping_take (mapping->base));
  if (error)
    ncx_file_undo (&file);
  errno = error ? error : users_errno;
  return error || !mapping ? NULL : mapping->base;
}

/* Write MAPPING's file.  Rank 0 is first given what is in no field, and then
   waits for the others, who may still be reading that from the file.  */

static int
write_together (const struct ncx_mapping *mapping)
{
  uintptr_t base = (uintptr_t)mapping->base;
  struct ncx_segment addresses = ncx_addresses (base, base + mapping->size);

  ncx_message_blame (NULL, 0);
  for (struct ncx_array *array = ncx_array_find (addresses); array;
       array = ncx_array_find_next (array, addresses))
    if (!array->is_field)
      ncx_share_whole (array);
  agree ("ncx_unmap", 0);
  return ncx_map_write_own (mapping);
}

static int
end_together (struct ncx_mapping *mapping)
{
  ncx_region_lock ();
  int error = write_together (mapping);
  ncx_region_unlock ();

  ncx_storage_hooks.release (mapping->base, mapping->size, false);
  ncx_window_shut_all ();
  int late_error = ncx_mapping_finish (mapping);
  return agree ("ncx_unmap", error ? error : late_error);
}

int
ncx_unmap (void *base)
{
  int users_errno = errno;

  if (ncx_world.size <= 1)
    return ncx_unmap_locally (base);
  if (!ncx_call_is_together ())
    ncx_call_refuse ("unmap a file");

  struct ncx_mapping *mapping = ncx_mapping_take (base);
  int error = mapping ? end_together (mapping) : EINVAL;
  errno = error ? error : users_errno;
  return error ? -1 : 0;
}

/* One process that exits without unmapping loses nothing, so ranks must not.
   This runs before MPI stops.  */

__attribute__ ((destructor (NCX_WORLD_PRIORITY + 1))) static void
write_at_exit (void)
{
  for (const struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    if (it->keeper && getpid () == mapper)
      {
        int error = ncx_call_is_together () ? write_together (it)
                                            : ncx_map_write_own (it);
        if (error)
          ncx_map_fail (it, error);
      }
}
