/* The files that are mapped.

   One process maps its file shared, so the kernel writes what changes, and any
   page can be dropped at any time.  Several ranks map it privately, and a
   keeper sees to each rank's part.  */

#ifndef NCX_MAP_MAPPING_H
#define NCX_MAP_MAPPING_H

#include <stdatomic.h>

#include "profile/profile.h"
#include "storage/storage.h"
#include "map/file.h"

/* The unit in which memory is accounted for: what Linux maps at one fault.  */
enum
{
  NCX_GRANULE = 64 << 10
};

struct ncx_granule
{
  uint32_t seen, listed,
      kept;             /* The last box, piece and eviction to use it. */
  uint32_t flush_after; /* In seconds of ncx_clock.  */
  bool held, written;
};

struct ncx_mapping;

/* Offsets run from LOW up to HIGH.  */
struct ncx_keeper
{
  /* Does this rank have a part of these bytes?  */
  bool (*is_own) (const struct ncx_mapping *mapping, size_t low, size_t high);

  /* Write out and drop those of the pages that can be spared.  */
  void (*evict) (const struct ncx_mapping *mapping, size_t low, size_t high);
};

struct ncx_mapping
{
  char *base;
  size_t size;
  int fd;
  char *path;
  const struct ncx_keeper *keeper; /* NULL if it is shared.  */

  struct ncx_granule *granules;
  size_t granule_count;
  size_t unswept; /* Granules let in since all were last looked at.  */

  struct ncx_mapping *next;
};

/* The lock guards the list and the granules.  */
extern struct ncx_mapping *ncx_mappings;
void ncx_mapping_lock (void);
void ncx_mapping_unlock (void);

/* The mapping that holds ADDRESS, or NULL.  */
struct ncx_mapping *ncx_mapping_at (uintptr_t address);

/* The bytes of all mappings that regions may keep in memory, and whether the
   mappings are larger than that.  */
extern size_t ncx_map_budget;
extern atomic_bool ncx_map_is_over_budget;

/* Add to a counter of the profile's entry for mapped files.  */
void ncx_map_count (enum ncx_counter counter, int64_t amount);

/* The rest take the lock themselves.  */

/* Map BYTES of FILE, for one of the NODE_RANKS processes that share this
   machine's memory.  NULL, with errno set, if that fails.  */
struct ncx_mapping *ncx_mapping_start (const struct ncx_file *file,
                                       size_t bytes,
                                       const struct ncx_keeper *keeper,
                                       int node_ranks);

/* Take the mapping that starts at BASE off the list; NULL if there is none. */
struct ncx_mapping *ncx_mapping_take (const void *base);

/* Unmap and free one that was taken.  Its file stays open.  */
void ncx_mapping_discard (struct ncx_mapping *mapping);

/* Likewise, but wait for the disk and close the file.  Return 0 or an errno
   value.  */
int ncx_mapping_finish (struct ncx_mapping *mapping);

/* From now on, explain a bus error in a mapping.  */
void ncx_map_catch_faults (void);

#endif
