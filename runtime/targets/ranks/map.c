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
#include "mpi/libc/mappings.h"
#include "mpi/panels/delayed.h"
#include "mpi/window.h"
#include "mpi/world/saving.h"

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

  if (error || (error = ncx_map_keeper_start ())
      || (error = ncx_saving_start ()))
    return error;
  *mapping
      = ncx_mapping_start (file, bytes, &ncx_map_keeper, ncx_world.node_ranks);
  return *mapping ? 0 : errno;
}

/* Once no file is mapped, the job may end as it likes.  Collective.  */

static void
relax_if_none (void)
{
  if (ncx_mappings)
    return;
  ncx_saving_stop ();
  ncx_handlers_defer_deaths (false);
}

void *
ncx_map (const char *path, size_t bytes)
{
  struct ncx_file file = { .fd = -1 };
  struct ncx_mapping *mapping = NULL;
  int users_errno = errno, error = 0;

  if (meet ('m', "map a file"))
    ncx_copies_note_map (path);
  if (ncx_world.size > 1)
    ncx_handlers_catch_deaths ();
  if (ncx_world.size == 1)
    return ncx_map_locally (path, bytes);

  if (ncx_world.rank == 0)
    error = ncx_file_prepare (&file, path, bytes);
  if (!(error = agree (error)))
    error = agree (open_and_map (&file, path, bytes, &mapping));
  if (error && mapping)
    ncx_mapping_discard (ncx_mapping_take (mapping->base));
  if (error)
    ncx_file_undo (&file);
  relax_if_none ();
  errno = error ? error : users_errno;
  return error || !mapping ? NULL : mapping->base;
}

static int
write_own (const struct ncx_mapping *mapping)
{
  ncx_delayed_flush ();
  ncx_region_lock ();
  int error = ncx_map_write_own (mapping);
  ncx_region_unlock ();
  return error;
}

/* MAPPING stays on the list until it is written, for the guard to find.  */

static int
end_together (struct ncx_mapping *mapping)
{
  int error = write_own (mapping);

  ncx_mapping_take (mapping->base);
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

  struct ncx_mapping *mapping = ncx_mapping_at ((uintptr_t)base);
  int error
      = mapping && mapping->base == base ? end_together (mapping) : EINVAL;
  relax_if_none ();
  errno = error ? error : users_errno;
  return error ? -1 : 0;
}

/* The kernel would leave private pages where they are.  */

NCX_WRAPPER (int, msync, (void *address, size_t size, int flags))
{
  const struct ncx_mapping *mapping = ncx_mapping_at ((uintptr_t)address);

  if (!mapping || !ncx_call_is_together () || !meet ('s', "write a file"))
    return msync (address, size, flags);

  int error = msync (address, size, flags) ? errno : write_own (mapping);
  if (!error && flags & MS_SYNC && fdatasync (mapping->fd) != 0)
    error = errno;
  if ((error = agree (error)))
    errno = error;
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
  ncx_saving_catch_up ();
  for (struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    hand_over (it);
  ncx_saving_stop ();
}
