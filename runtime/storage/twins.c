/* Twins are found in /proc/self/maps, as mappings of overlapping parts of one
   inode, one of which is shared.  The list is read again after each new
   mapping; and now and then if it could change unseen, as by mremap.  */

#include "storage/twins.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/fatal.h"
#include "core/range.h"
#include "profile/profile.h"

enum
{
  REST = 256 /* The time between two readings, over that of one.  */
};

struct mapping
{
  struct ncx_extent addresses;
  uint64_t offset, inode;
  unsigned major, minor;
  char permissions[5];
};

/* The byte at each of ADDRESSES is also SHIFT further on.  */
struct twin
{
  struct ncx_extent addresses;
  uintptr_t shift;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping *mappings;
static size_t mapping_count;
static struct twin *twins;
static atomic_size_t twin_count;
static atomic_bool is_watching, is_stale;
static _Atomic int64_t next_reading;

static size_t
read_mappings (struct mapping **all)
{
  FILE *list = fopen ("/proc/self/maps", "re");
  struct mapping it;
  size_t count = 0;
  while (list
         /* NOLINTNEXTLINE(cert-err34-c) */
         && fscanf (list,
                    "%" SCNxPTR "-%" SCNxPTR " %4s %" SCNx64 " %x:%x %" SCNu64
                    "%*[^\n]",
                    &it.addresses.low, &it.addresses.high, it.permissions,
                    &it.offset, &it.major, &it.minor, &it.inode)
                == 7)
    if (it.major || it.minor)
      {
        *all = ncx_reallocate (*all, count + 1, sizeof it);
        (*all)[count++] = it;
      }
  if (list)
    fclose (list);
  return count;
}

static bool
may_be_twins (const struct mapping *a, const struct mapping *b)
{
  return a != b && a->inode == b->inode && a->major == b->major
         && a->minor == b->minor
         && (a->permissions[3] == 's' || b->permissions[3] == 's');
}

/* The part of A that B maps too, perhaps empty.  */

static struct twin
common_part (const struct mapping *a, const struct mapping *b)
{
  ncx_wide origin = (ncx_wide)a->addresses.low - a->offset;
  ncx_wide shift = (ncx_wide)b->addresses.low - b->offset - origin;
  ncx_wide low = ncx_max (a->addresses.low, b->addresses.low - shift);
  ncx_wide high = ncx_min (a->addresses.high, b->addresses.high - shift);
  return (struct twin){ { low, ncx_max (low, high) }, shift };
}

static void
find_twins (void)
{
  struct mapping *all = NULL;
  size_t count = read_mappings (&all), found = 0;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < count; j++)
      {
        struct twin twin = { 0 };
        if (may_be_twins (&all[i], &all[j]))
          twin = common_part (&all[i], &all[j]);
        if (twin.addresses.low == twin.addresses.high)
          continue;
        twins = ncx_reallocate (twins, found + 1, sizeof twin);
        twins[found++] = twin;
      }
  twin_count = found;
  free (mappings);
  mappings = all;
  mapping_count = count;
}

bool
ncx_twins_exist (void)
{
  if (!is_watching || (!is_stale && ncx_clock () < next_reading))
    return twin_count;
  int error = errno;
  pthread_mutex_lock (&lock);
  int64_t start = ncx_clock ();
  is_stale = false;
  find_twins ();
  next_reading = start + REST * (ncx_clock () - start);
  pthread_mutex_unlock (&lock);
  errno = error;
  return twin_count;
}

bool
ncx_twins_join (struct ncx_extent a, struct ncx_extent b)
{
  bool joins = false;
  pthread_mutex_lock (&lock);
  for (size_t k = 0; k < twin_count && !joins; k++)
    {
      uintptr_t low = ncx_max (a.low, twins[k].addresses.low);
      uintptr_t high = ncx_min (a.high, twins[k].addresses.high);
      joins = low < high
              && ncx_extent_overlaps (
                  b, (struct ncx_extent){ low + twins[k].shift,
                                          high + twins[k].shift });
    }
  pthread_mutex_unlock (&lock);
  return joins;
}

/* The list has the device of the file that an overlay hides, so go by the
   inode's number alone.  */

bool
ncx_file_is_mapped (int fd)
{
  if (!is_watching)
    return false;
  struct stat file;
  int error = errno;
  bool is_file = fstat (fd, &file) == 0 && S_ISREG (file.st_mode);
  errno = error;

  bool is_mapped = false;
  pthread_mutex_lock (&lock);
  for (size_t k = 0; is_file && k < mapping_count; k++)
    is_mapped |= mappings[k].inode == file.st_ino;
  pthread_mutex_unlock (&lock);
  return is_mapped;
}

void
ncx_twins_note_mapping (bool is_shared)
{
  if (is_shared)
    is_watching = true;
  is_stale = true;
}

void
ncx_twins_expect_unseen (void)
{
  is_watching = true;
}
