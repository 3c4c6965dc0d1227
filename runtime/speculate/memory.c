/* A clone's view of memory.

   A clone's stores go to a hash table of shadow words, which its own loads see
   first, so the program's memory never changes.  Long runs of stores are only
   noted as covers.  Within a slice, loads and stores are also logged (log.h).
   What earlier slices stored is a guess like any other, so only the slice's
   own stores must be seen exactly.  Words are little-endian.  */

#include <string.h>

#include "speculate/log.h"
#include "storage/pointers.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the first byte of a word must be its lowest");

enum
{
  LEAST_FETCH = 128 /* Bytes that are worth loading as one run.  */
};

/* The shadow of the word at ADDRESS, or the free entry where it belongs.  */

static inline struct ncx_shadow *
find_shadow (struct ncx_clone *clone, const void *address)
{
  uint64_t index = (uintptr_t)address / 8;
  uint64_t mask = (UINT64_C (1) << clone->shadow_bits) - 1;
  uint64_t line = index / 8 * UINT64_C (0x9e3779b97f4a7c15);
  uint64_t at = ((line >> (64 - clone->shadow_bits)) + index % 8) & mask;
  while (clone->shadows[at].run == clone->run
         && clone->shadows[at].index != index)
    at = (at + 9) & mask;
  return &clone->shadows[at];
}

/* The latest cover that has some of BYTES, or NULL.  */

static inline const struct ncx_cover *
find_cover (const struct ncx_clone *clone, struct ncx_extent bytes)
{
  for (int i = clone->cover_count - 1;
       i >= 0 && i >= clone->cover_count - NCX_MAX_COVERS; i--)
    if (ncx_extent_overlaps (clone->covers[i % NCX_MAX_COVERS].extent, bytes))
      return &clone->covers[i % NCX_MAX_COVERS];
  return NULL;
}

static uint64_t
load_bytewise (struct ncx_clone *clone, const char *address, size_t size)
{
  uint64_t bits = 0;
  for (size_t i = 0; i < size; i++)
    bits |= ncx_shadow_load (clone, address + i, 1) << 8 * i;
  return bits;
}

/* What the slice has stored itself is not one of its inputs.  */

uint64_t
ncx_shadow_load (struct ncx_clone *clone, const void *address, size_t size)
{
  struct ncx_extent bytes = ncx_extent_at (address, size);
  const struct ncx_cover *cover = find_cover (clone, bytes);
  size_t offset = (uintptr_t)address % 8;
  const struct ncx_shadow *shadow = find_shadow (clone, address);
  unsigned wanted = ((1u << size) - 1) << offset, stored = 0, own = 0;
  if (shadow->run == clone->run && !(cover && cover->slice >= shadow->slice))
    {
      stored = shadow->stored & wanted;
      own = shadow->slice == clone->slice ? shadow->stored_in_slice & wanted
                                          : 0;
    }
  if (offset + size > 8 || (stored && stored != wanted)
      || (own && own != wanted)
      || (cover
          && (bytes.low < cover->extent.low
              || bytes.high > cover->extent.high)))
    return load_bytewise (clone, address, size);

  uint64_t bits
      = ncx_bits_read (stored  ? (const char *)&shadow->bits + offset
                       : cover ? cover->bytes + (bytes.low - cover->extent.low)
                               : address,
                       size);
  if (!own && clone->record)
    ncx_log_word (clone, address, size, false, bits);
  return bits;
}

static inline struct ncx_shadow *
make_shadow (struct ncx_clone *clone, const void *address)
{
  struct ncx_shadow *shadow = find_shadow (clone, address);
  if (shadow->run == clone->run)
    return shadow;
  if (clone->shadow_count == 1 << (clone->shadow_bits - 1))
    ncx_clone_overflow (clone);
  clone->used_shadows[clone->shadow_count++] = shadow;
  *shadow = (struct ncx_shadow){ .index = (uintptr_t)address / 8,
                                 .run = clone->run };
  return shadow;
}

void
ncx_shadow_store (struct ncx_clone *clone, void *address, size_t size,
                  uint64_t bits)
{
  size_t offset = (uintptr_t)address % 8;
  if (offset + size > 8)
    {
      for (size_t i = 0; i < size; i++)
        ncx_shadow_store (clone, (char *)address + i, 1, bits >> 8 * i);
      return;
    }

  struct ncx_shadow *shadow = make_shadow (clone, address);
  unsigned bytes = ((1u << size) - 1) << offset;
  if (shadow->slice != clone->slice)
    shadow->stored_in_slice = 0;
  shadow->slice = clone->slice;
  shadow->stored |= bytes;
  shadow->stored_in_slice |= bytes;
  ncx_bits_write ((char *)&shadow->bits + offset, size, bits);
  if (clone->record)
    ncx_log_word (clone, address, size, true, bits);
}

uint64_t
ncx_clone_load (struct ncx_clone *clone, const void *address, size_t size)
{
  return clone->mirror.is_open ? ncx_mirror_load (clone, address, size)
                               : ncx_shadow_load (clone, address, size);
}

void
ncx_clone_store (struct ncx_clone *clone, void *address, size_t size,
                 uint64_t bits)
{
  if (clone->mirror.is_open)
    ncx_mirror_store (clone, address, size, bits);
  else
    ncx_shadow_store (clone, address, size, bits);
}

/* Copy the real bytes, and go through the shadows instead of looking up each
   word.  */

bool
ncx_shadow_fetch (struct ncx_clone *clone, char *to, const char *from,
                  size_t size)
{
  if (size < LEAST_FETCH || (size_t)clone->shadow_count > size / 4
      || clone->mirror.count || find_cover (clone, ncx_extent_at (from, size)))
    return false;
  memcpy (to, from, size);
  for (int i = 0; i < clone->shadow_count; i++)
    {
      const struct ncx_shadow *shadow = clone->used_shadows[i];
      size_t start = shadow->index * 8 - (uintptr_t)from;
      for (size_t byte = 0; start + 7 < size + 7 && byte < 8; byte++)
        if (shadow->stored >> byte & 1 && start + byte < size)
          to[start + byte] = (char)(shadow->bits >> 8 * byte);
    }
  if (clone->record)
    ncx_log_run (clone, from, to, size, false);
  return true;
}

void
ncx_shadow_cover (struct ncx_clone *clone, const char *address,
                  const char *bytes, size_t size)
{
  clone->covers[clone->cover_count++ % NCX_MAX_COVERS]
      = (struct ncx_cover){ ncx_extent_at (address, size), bytes,
                            clone->slice++ };
}

bool
ncx_clone_may_assume_apart (struct ncx_clone *clone)
{
  return !clone->speculation->is_doubtful;
}

void
ncx_clone_doubt (struct ncx_clone *clone)
{
  clone->speculation->was_doubted = true;
  ncx_shield_escape ();
}

/* The registry has a lock.  */

void
ncx_clone_find_block (struct ncx_clone *clone, const void *pointer,
                      int watched, uint64_t *bounds)
{
  sigjmp_buf *way_out = ncx_shelter_pause (&clone->shelter);
  struct ncx_extent reach = ncx_storage_reach_of ((uintptr_t)pointer);
  bounds[0] = reach.low;
  bounds[1] = reach.high - reach.low;
  if (watched != NCX_NONE)
    {
      clone->speculation->assumed[watched].low = reach.low;
      clone->speculation->assumed[watched].high = reach.high;
    }
  ncx_shelter_resume (&clone->shelter, way_out);
}
