/* ncx_map and ncx_unmap for ranks.  Rank 0 prepares the file, every rank opens
   it, and all get the same result.  */

#include "ncx.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "map/local.h"
#include "mpi/mapped.h"
#include "mpi/array.h"
#include "mpi/world/collective.h"
#include "mpi/libc/call.h"
#include "mpi/region.h"
#include "mpi/rescue.h"
#include "mpi/libc/handlers.h"
#include "mpi/window.h"

static pid_t mapper; /* A child of a fork has copies of the pages.  */

/* One process that ends without unmapping loses nothing, so ranks must not. */

static void
write_at_end (bool orderly)
{
  for (const struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    if (it->keeper && getpid () == mapper)
      {
        int error = ncx_map_write_own (it);
        if (error && orderly)
          ncx_map_fail (it, error);
      }
}

static void
fold_errors (const void *context, void *into, const void *later)
{
  (void)context;
  if (!*(int *)into)
    *(int *)into = *(const int *)later;
}

/* Wait for all ranks, and return the first of their ERRORs.  When rank 0 takes
   over, they may have come from different calls.  */

static int
agree (int error)
{
  ncx_world_step (0, NULL, 0);
  ncx_collective_reduce (&error, sizeof error, fold_errors, NULL);
  return error;
}

/* Wait for all ranks before doing WHAT: until then, one may still be reading
   from a file what another is to write.  False if there is only one.  */

static bool
meet (uint64_t digest, const char *what)
{
  int error = errno;

  if (ncx_world.size > 1 && !ncx_call_is_together ())
    ncx_call_refuse (what);
  ncx_message_blame (NULL, 0);

  bool has_others = ncx_world.size > 1 && ncx_call_begin ()
                    && ncx_rescue_meet (digest, NULL, 0);
  errno = error;
  return has_others;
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

  if (!meet ('m', "map a file"))
    return ncx_map_locally (path, bytes);

  mapper = getpid ();
  ncx_world_at_end = write_at_end;
  ncx_handlers_catch_deaths ();
  if (ncx_world.rank == 0)
    error = ncx_file_prepare (&file, path, bytes);
  if (!(error = agree (error)))
    error = agree (open_and_map (&file, path, bytes, &mapping));
  if (error && mapping)
    ncx_mapping_discard (ncx_mapping_take (mapping->base));
  if (error)
    ncx_file_undo (&file);
  errno = error ? error : users_errno;
  return error || !mapping ? NULL : mapping->base;
}

static int
end_together (struct ncx_mapping *mapping)
{
  ncx_region_lock ();
  int error = ncx_map_write_own (mapping);
  ncx_region_unlock ();

  ncx_storage_hooks.release (mapping->base, mapping->size, false);
  ncx_window_shut_all ();
  int late_error = ncx_mapping_finish (mapping);
  return agree (error ? error : late_error);
}

int
ncx_unmap (void *base)
{
  int users_errno = errno;

  if (!meet ('u', "unmap a file"))
    return ncx_unmap_locally (base);

  struct ncx_mapping *mapping = ncx_mapping_take (base);
  int error = mapping ? end_together (mapping) : EINVAL;
  errno = error ? error : users_errno;
  return error ? -1 : 0;
}

static void
hand_over (struct ncx_mapping *mapping)
{
  uintptr_t base = (uintptr_t)mapping->base;
  struct ncx_segment addresses = ncx_addresses (base, base + mapping->size);

  agree (0);
  int error = ncx_map_write_rank_0s_view (mapping);
  if (!error && fdatasync (mapping->fd) != 0)
    error = errno;
  if (error)
    ncx_map_fail (mapping, error);
  for (struct ncx_array *array; (array = ncx_array_find (addresses));)
    ncx_array_remove (array);
  agree (0);
  if (mmap (mapping->base, mapping->size, PROT_READ | PROT_WRITE,
            MAP_SHARED | MAP_FIXED, mapping->fd, 0)
      == MAP_FAILED)
    ncx_map_fail (mapping, errno);
  mapping->keeper = NULL;
}

void
ncx_map_hand_over (void)
{
  for (struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    hand_over (it);
}
