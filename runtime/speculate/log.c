/* Replaying the log of a slice (log.h): check that each load would still give
   the same value, and then make the stores.  */

#include "speculate/log.h"

#include "core/unhooked.h"
#include "speculate/view.h"

enum
{
  LEAST_COVER = 2048 /* A shorter run of stores is put in shadow words.  */
};

/* Null unless the program has AddressSanitizer.  */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
extern void *__asan_region_is_poisoned (void *start, size_t size)
    __attribute__ ((weak, visibility ("default")));

struct entry
{
  char *address;
  const char *bytes;
  size_t size;
  bool is_store, is_run;
};

/* Where a pass through a log is.  */
struct cursor
{
  const uint64_t *at;
  int left;
};

static size_t
words_for (size_t bytes)
{
  return (bytes + 7) / 8;
}

static struct cursor
first_entry (const struct ncx_record *record,
             const struct ncx_slice_shape *shape)
{
  return (struct cursor){ record->words + shape->input_count
                              + shape->output_count,
                          record->access_count };
}

static inline struct entry
decode (const uint64_t *at)
{
  size_t size = at[0] >> NCX_LOG_SIZE_SHIFT & 15;
  return (struct entry){
    ncx_word_pointer (at[0] & ((UINT64_C (1) << NCX_LOG_SIZE_SHIFT) - 1)),
    (const char *)(size ? at + 1 : at + 2), size ? size : at[1],
    at[0] >> NCX_LOG_STORE_SHIFT, !size
  };
}

/* Take the next ENTRY, if there is one.  */

static inline bool
next_entry (struct cursor *cursor, struct entry *entry)
{
  if (cursor->left-- == 0)
    return false;
  *entry = decode (cursor->at);
  cursor->at += 2 + (entry->is_run ? words_for (entry->size) : 0);
  return true;
}

/* A run of stores that goes on where the last one ended is joined to it.  */

void
ncx_log_run (struct ncx_clone *clone, const char *address, const char *bytes,
             size_t size, bool is_store)
{
  uint64_t *entry = is_store ? clone->last_run : NULL;
  if (!entry || decode (entry).address + entry[1] != address)
    {
      entry = clone->free;
      ncx_log_word (clone, address, 0, is_store, 0);
    }
  ncx_clone_reserve (clone,
                     words_for (entry[1] + size) - words_for (entry[1]));
  memcpy ((char *)(entry + 2) + entry[1], bytes, size);
  entry[1] += size;
  clone->last_run = is_store ? entry : NULL;
}

static inline bool
memory_holds (struct entry load)
{
  return load.is_run ? memcmp (load.address, load.bytes, load.size) == 0
                     : ncx_bits_read (load.address, load.size)
                           == ncx_bits_read (load.bytes, 8);
}

/* Loads are checked in order, so each is one that the slice would make.  An
   access that AddressSanitizer objects to is left for the user's code to
   make, where it is reported.  */

bool
ncx_log_replay (const struct ncx_record *record,
                const struct ncx_slice_shape *shape)
{
  struct entry entry;
  struct ncx_extent written = { 0, 0 };
  for (struct cursor at = first_entry (record, shape);
       next_entry (&at, &entry);)
    if ((__asan_region_is_poisoned
         && __asan_region_is_poisoned (entry.address, entry.size))
        || (!entry.is_store && !memory_holds (entry)))
      return false;
  for (struct cursor at = first_entry (record, shape);
       next_entry (&at, &entry);)
    if (entry.is_store)
      {
        if (entry.is_run)
          memcpy (entry.address, entry.bytes, entry.size);
        else
          ncx_bits_write (entry.address, entry.size,
                          ncx_bits_read (entry.bytes, 8));
        written = ncx_extent_join (written,
                                   ncx_extent_at (entry.address, entry.size));
      }
  if (written.high)
    ncx_memory_note_write (written);
  return true;
}

bool
ncx_log_holds (struct ncx_clone *clone, const struct ncx_record *record,
               const struct ncx_slice_shape *shape)
{
  struct entry entry;
  char seen[NCX_MIRROR_PAGE];
  for (struct cursor at = first_entry (record, shape);
       next_entry (&at, &entry);)
    for (size_t done = 0; !entry.is_store && done < entry.size;
         done += sizeof seen)
      {
        size_t size = entry.size - done < sizeof seen ? entry.size - done
                                                      : sizeof seen;
        ncx_view_get (clone, seen, entry.address + done, size);
        if (memcmp (seen, entry.bytes + done, size) != 0)
          return false;
      }
  return true;
}

void
ncx_log_adopt (struct ncx_clone *clone, const struct ncx_record *record,
               const struct ncx_slice_shape *shape)
{
  struct entry entry;
  for (struct cursor at = first_entry (record, shape);
       next_entry (&at, &entry);)
    if (!entry.is_store)
      continue;
    else if (entry.size >= LEAST_COVER)
      ncx_shadow_cover (clone, entry.address, entry.bytes, entry.size);
    else
      ncx_view_put (clone, entry.address, entry.bytes, entry.size);
}
