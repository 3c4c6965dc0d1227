/* Writing and reading a spread array through MPI-IO, each rank its own bytes.

   Only rank 0 has the program's file open.  It tells the others the file's
   path and identity, and the position.  If each finds that very file there,
   they open it for this one call.  Otherwise, or if any of them fails, nothing
   counts as moved, and the caller repeats the call on rank 0.  So every error
   comes from the program's own descriptor.

   A rank moves long runs by itself.  Short ones, as of a cyclic field, go
   through collective calls, in which MPI joins them into long ones.  */

#include "mpi/libc/checkpoints.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/fatal.h"
#include "map/mapping.h"
#include "mpi/array.h"
#include "mpi/libc/descriptors.h"
#include "mpi/libc/mappings.h"
#include "mpi/pending.h"
#include "mpi/plan/watch.h"
#include "mpi/window.h"
#include "mpi/world/collective.h"

enum
{
  LEAST_BYTES = 1 << 20, /* Fewer do not repay opening the file.  */
  LONG_RUN = 16 << 10,
  /* MPI takes as long over one run as rank 0 does to pass on this much.  */
  RUN_COST = 128,
  LONGEST_CALL = 1 << 30, /* MPI 3 counts in an int.  */
  /* The span of a collective call.  ROMIO takes up to 16 MiB in one round, and
     a rank that fails leaves it before the next, while the others wait.  */
  WINDOW = 4 << 20,
  NAME_BYTES = 32
};

/* What rank 0 tells the others.  */
struct ticket
{
  off_t position;
  int64_t size; /* Of what is to be moved.  */
  struct statx identity;
  char path[PATH_MAX];
};

/* The OFFSETS of ARRAY, the first of which is at POSITION in FILE.  */
struct section
{
  struct ncx_array *array;
  struct ncx_segment offsets;
  off_t position;
  bool writes;
  MPI_File file;
};

/* The start of TRANSFER that lies in one spread array; empty if none does.  */

static struct section
section_of (const struct ncx_transfer *transfer)
{
  uintptr_t low = (uintptr_t)transfer->data;
  struct ncx_array *array = ncx_array_find (ncx_addresses (low, low + 1));

  if (!array || array->pinned || ncx_mapping_at (low))
    return (struct section){ 0 };

  struct ncx_segment offsets = ncx_array_offsets (
      array, ncx_addresses (low, low + ncx_min (transfer->size, NCX_FAR)));
  if (!array->is_field && !ncx_set_meets (&array->stale, offsets))
    return (struct section){ 0 };
  return (struct section){ .array = array,
                           .offsets = offsets,
                           .writes = transfer->writes };
}

/* The length of SECTION's runs at one home, going by the first whole one.  */

static int64_t
run_length (const struct section *section)
{
  int64_t low, high;

  ncx_grid_owner (&section->array->grid, section->offsets.low, &low);
  if (low >= section->offsets.high)
    return LONGEST_CALL;
  ncx_grid_owner (&section->array->grid, low, &high);
  return ncx_least (high - low, LONGEST_CALL);
}

static bool
spans_nodes (void)
{
  return ncx_world.node_ranks < ncx_world.size;
}

static bool
has_size_limit (void)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_FSIZE, &limit) != 0
         || limit.rlim_cur != RLIM_INFINITY;
}

/* Closing any descriptor would release the process's locks, and MPI may wait
   for locks of its own.  Each command overlooks the caller's of its kind.  */

static bool
is_locked (int fd)
{
  static const int commands[] = { F_GETLK, F_OFD_GETLK };

  for (int i = 0; i < 2; i++)
    {
      struct flock lock = { .l_type = F_WRLCK };
      if (fcntl (fd, commands[i], &lock) == 0 && lock.l_type != F_UNLCK)
        return true;
    }
  return false;
}

/* On rank 0: is TRANSFER on a plain file, and likely to succeed?  On Linux,
   pwrite to a file that is open for appending ignores its offset.  */

static bool
is_suitable (const struct ncx_transfer *transfer)
{
  int fd = transfer->fd, flags = fcntl (fd, F_GETFL);
  struct stat status;
  struct statvfs space;

  if (fstat (fd, &status) != 0 || !S_ISREG (status.st_mode)
      || status.st_nlink == 0 || flags & (O_DIRECT | O_DSYNC)
      || is_locked (fd))
    return false;
  return !transfer->writes
         || (!(flags & O_APPEND && transfer->offset) && !has_size_limit ()
             && fstatvfs (fd, &space) == 0
             && (ncx_wide)space.f_bavail * space.f_frsize
                    > (ncx_wide)transfer->size + LEAST_BYTES);
}

size_t
ncx_checkpoint_length (const struct ncx_transfer *transfer)
{
  struct section section = section_of (transfer);
  int64_t length = ncx_segment_length (section.offsets);

  if (length < LEAST_BYTES || run_length (&section) * ncx_world.size < RUN_COST
      || ncx_descriptor_kind (transfer->fd) != NCX_FD_SHARED)
    return 0;

  int error = errno;
  bool suits = ncx_call_asks () && is_suitable (transfer);
  suits = ncx_call_share ("checkpoint", suits, NULL, 0);
  errno = error;
  return suits && ncx_call_is_together () ? length : 0;
}

static void
name_descriptor (char name[NAME_BYTES], int fd)
{
  snprintf (name, NAME_BYTES, "/proc/self/fd/%d", fd);
}

/* Ask the file's server, not this node's cache.  */

static bool
identify (int fd, struct statx *identity)
{
  unsigned wanted = STATX_INO | STATX_SIZE | STATX_CTIME;

  return statx (fd, "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, wanted, identity)
             == 0
         && (identity->stx_mask & wanted) == wanted;
}

/* Each node numbers its devices for itself.  Copies of one disk image agree in
   their inodes, but not in the time of a change that rank 0 has just made.  */

static bool
is_same_file (const struct statx *a, const struct statx *b)
{
  return a->stx_ino == b->stx_ino && a->stx_size == b->stx_size
         && a->stx_ctime.tv_sec == b->stx_ctime.tv_sec
         && a->stx_ctime.tv_nsec == b->stx_ctime.tv_nsec
         && (spans_nodes ()
             || (a->stx_dev_major == b->stx_dev_major
                 && a->stx_dev_minor == b->stx_dev_minor));
}

/* On rank 0: fill TICKET, and set *OLD_SIZE to the file's.  The file grows at
   once, so that another process appends after these bytes.  */

static bool
issue_ticket (const struct ncx_transfer *transfer, struct ticket *ticket,
              off_t *old_size)
{
  int fd = transfer->fd;
  char name[NAME_BYTES];
  struct stat status;

  name_descriptor (name, fd);
  ticket->position
      = transfer->offset ? *transfer->offset : lseek (fd, 0, SEEK_CUR);
  if (ticket->position < 0 || fstat (fd, &status) != 0
      || readlink (name, ticket->path, PATH_MAX - 1) <= 0)
    return false;

  off_t rest = status.st_size - ticket->position;
  ticket->size = (int64_t)transfer->size;
  if (!transfer->writes)
    ticket->size = ncx_least (ticket->size, rest);
  else if (rest != 0 && fcntl (fd, F_GETFL) & O_APPEND)
    return false;
  else if (rest < ticket->size)
    {
      if (ftruncate (fd, ticket->position + ticket->size) != 0)
        return false;
      *old_size = status.st_size;
    }
  return ticket->size > 0 && (!spans_nodes () || fdatasync (fd) == 0)
         && identify (fd, &ticket->identity);
}

/* A handle on TICKET's file, or -1 if this rank finds another at its path.  */

static int
find_file (const struct ticket *ticket, bool writes)
{
  int fd = open (ticket->path, O_PATH | O_CLOEXEC);
  struct statx identity;

  if (fd < 0
      || (identify (fd, &identity)
          && is_same_file (&identity, &ticket->identity)
          && !(writes && has_size_limit ())))
    return fd;
  close (fd);
  return -1;
}

/* This rank's first run within the offsets RANGE of SECTION's array.  */

static struct ncx_segment
own_run (const struct section *section, struct ncx_segment range)
{
  int self[NCX_MAX_FIELD_RANK];

  ncx_grid_locate (&section->array->grid, ncx_world.rank, self);
  return ncx_grid_next (&section->array->grid, self, range);
}

static void *
address_of (const struct section *section, int64_t offset)
{
  return (void *)(section->array->base + offset);
}

static MPI_Offset
position_of (const struct section *section, int64_t offset)
{
  return section->position + (offset - section->offsets.low);
}

/* Did a call that gave ERROR and STATUS move all of its BYTES?  */

static bool
has_moved (const struct section *section, int error, MPI_Status *status,
           int64_t bytes)
{
  int count = 0;

  if (error != MPI_SUCCESS
      || MPI_Get_count (status, MPI_BYTE, &count) != MPI_SUCCESS
      || count != bytes)
    return false;
  ncx_message_charge (
      section->writes ? NCX_COUNT_FILE_WRITTEN : NCX_COUNT_FILE_READ, bytes);
  return true;
}

static bool
move_long_runs (const struct section *section)
{
  for (struct ncx_segment rest = section->offsets, run;
       !ncx_segment_is_empty (run = own_run (section, rest));)
    {
      int count = (int)ncx_least (run.high - run.low, LONGEST_CALL);
      MPI_Offset at = position_of (section, run.low);
      void *data = address_of (section, run.low);
      MPI_Status status;
      int error = section->writes
                      ? MPI_File_write_at (section->file, at, data, count,
                                           MPI_BYTE, &status)
                      : MPI_File_read_at (section->file, at, data, count,
                                          MPI_BYTE, &status);
      if (!has_moved (section, error, &status, count))
        return false;
      rest.low = run.low + count;
    }
  return true;
}

/* Move this rank's runs within WINDOW.  They lie alike in memory and in the
   file, so one datatype describes both.  */

static bool
move_window (const struct section *section, struct ncx_segment window)
{
  static struct ncx_message runs;
  MPI_Datatype type = MPI_BYTE;
  MPI_Status status;

  ncx_message_clear (&runs);
  for (struct ncx_segment rest = window, run;
       !ncx_segment_is_empty (run = own_run (section, rest));
       rest.low = run.high)
    ncx_message_add (&runs, section->array->base + run.low,
                     run.high - run.low);

  int64_t first = runs.count ? own_run (section, window).low : window.low;
  void *data = address_of (section, first);
  int count = runs.count > 0;
  if (count)
    type = ncx_message_describe (&runs);
  int error = MPI_File_set_view (section->file, position_of (section, first),
                                 MPI_BYTE, type, "native", MPI_INFO_NULL);
  if (error == MPI_SUCCESS)
    error
        = section->writes
              ? MPI_File_write_all (section->file, data, count, type, &status)
              : MPI_File_read_all (section->file, data, count, type, &status);
  if (count)
    MPI_Type_free (&type);
  return has_moved (section, error, &status, runs.bytes);
}

/* A rank that has failed must still take part in the other calls.  */

static bool
move_short_runs (const struct section *section)
{
  bool is_done = true;

  for (int64_t low = section->offsets.low; low < section->offsets.high;
       low += WINDOW)
    is_done &= move_window (
        section, ncx_segment_meet (section->offsets,
                                   (struct ncx_segment){ low, low + WINDOW }));
  return is_done;
}

/* Move this rank's bytes of SECTION, whose file has the handle FD.  MPI gets
   the handle's name, since it takes a colon in a path for a driver's.  What
   another node has written is beyond the reach of the program's fsync.  */

static bool
move_own (struct section *section, int fd)
{
  bool is_collective = run_length (section) < LONG_RUN;
  char name[NAME_BYTES];

  if (!is_collective
      && ncx_segment_is_empty (own_run (section, section->offsets)))
    return true;
  name_descriptor (name, fd);
  if (MPI_File_open (is_collective ? ncx_world.comm : MPI_COMM_SELF, name,
                     section->writes ? MPI_MODE_RDWR : MPI_MODE_RDONLY,
                     MPI_INFO_NULL, &section->file)
      != MPI_SUCCESS)
    return false;

  bool is_done
      = is_collective ? move_short_runs (section) : move_long_runs (section);
  if (section->writes && spans_nodes ())
    is_done &= MPI_File_sync (section->file) == MPI_SUCCESS;
  return MPI_File_close (&section->file) == MPI_SUCCESS && is_done;
}

/* The homes are about to get new values of SECTION.  */

static void
invalidate (struct section *section)
{
  int64_t base = (int64_t)section->array->base;
  struct ncx_set view = ncx_set_view (&section->offsets);

  ncx_watch_write ((struct ncx_segment){ base + section->offsets.low,
                                         base + section->offsets.high });
  ncx_array_invalidate (section->array, &view);
  ncx_window_shut_all ();
}

/* Move what TICKET says of TRANSFER, if all ranks can.  */

static bool
move_together (const struct ncx_transfer *transfer,
               const struct ticket *ticket)
{
  struct section section = section_of (transfer);

  section.position = ticket->position;
  section.offsets.high = section.offsets.low + ticket->size;
  ncx_world_step (ticket->size, NULL, 0);
  ncx_message_blame (NULL, 0);

  int fd = find_file (ticket, section.writes);
  bool is_done = ncx_collective_all (fd >= 0);
  if (is_done && !section.writes)
    invalidate (&section);
  if (is_done)
    {
      ncx_world_enter_mpi ();
      is_done = move_own (&section, fd);
      ncx_world_leave_mpi ();
      is_done = ncx_collective_all (is_done);
    }
  if (fd >= 0)
    close (fd);
  return is_done;
}

/* On rank 0: leave the descriptor as if it had moved TICKET's bytes itself.
   This node may have cached what the file held before.  */

static void
catch_up (const struct ncx_transfer *transfer, const struct ticket *ticket)
{
  if (!transfer->offset)
    lseek (transfer->fd, ticket->position + ticket->size, SEEK_SET);
  if (transfer->writes && spans_nodes ())
    posix_fadvise (transfer->fd, 0, 0, POSIX_FADV_DONTNEED);
}

size_t
ncx_checkpoint_move (const struct ncx_transfer *transfer)
{
  uintptr_t low = (uintptr_t)transfer->data;
  struct ticket ticket = { 0 };
  off_t old_size = -1;
  int error = errno;

  ncx_pending_flush_for (ncx_addresses (low, low + transfer->size),
                         !transfer->writes);
  if (!section_of (transfer).array || !ncx_call_begin ())
    return 0;

  bool is_done
      = ncx_world.rank == 0 && issue_ticket (transfer, &ticket, &old_size);
  is_done = ncx_call_share ("checkpoint", is_done, &ticket, sizeof ticket)
            && ncx_call_is_together () && move_together (transfer, &ticket);
  if (is_done && ncx_world.rank == 0)
    catch_up (transfer, &ticket);
  if (!is_done && old_size >= 0 && ftruncate (transfer->fd, old_size) != 0)
    ncx_world_fail (
        "a file cannot be given its old size after a failed write");
  if (is_done && transfer->writes)
    ncx_copies_note_write (transfer->fd, &ticket.position, ticket.size);
  errno = error;
  return is_done ? ticket.size : 0;
}
