/* A clone's view of memory, and the log of what a slice does to it.

   A clone's stores go to a hash table of shadow words, which its own loads see
   first, so the program's memory never changes.  Within a slice, loads and
   stores are also logged.  Replaying a log checks that each load would still
   give the same value, and then makes the stores.  Words are
   little-endian.  */

#include <string.h>

#include "speculate/clone.h"
#include "core/unhooked.h"
#include "storage/storage.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the first byte of a word must be its lowest");

/* Null unless the program has AddressSanitizer.  */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
extern void *__asan_region_is_poisoned (void *start, size_t size)
    __attribute__ ((weak, visibility ("default")));

static inline uint64_t
read_bits (const void *address, size_t size)
{
  uint64_t whole;
  uint32_t half;
  uint16_t quarter;
  switch (size)
    {
    case 8:
      memcpy (&whole, address, 8);
      return whole;
    case 4:
      memcpy (&half, address, 4);
      return half;
    case 2:
      memcpy (&quarter, address, 2);
      return quarter;
    default:
      return *(const uint8_t *)address;
    }
}

static inline void
write_bits (void *address, size_t size, uint64_t bits)
{
  if (size == 8)
    memcpy (address, &bits, 8);
  else if (size == 4)
    memcpy (address, &bits, 4);
  else if (size == 2)
    memcpy (address, &bits, 2);
  else
    memcpy (address, &bits, 1);
}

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

static inline void
log_access (struct ncx_clone *clone, const void *address, uint64_t size,
            bool is_store, uint64_t bits)
{
  if (!clone->record)
    return;
  if ((uintptr_t)address >> NCX_LOG_SIZE_SHIFT)
    ncx_shield_escape ();
  uint64_t *entry = ncx_clone_reserve (clone, 2);
  entry[0] = (uintptr_t)address | size << NCX_LOG_SIZE_SHIFT
             | (uint64_t)is_store << NCX_LOG_STORE_SHIFT;
  entry[1] = bits;
  clone->record->access_count++;
}

static uint64_t
load_bytewise (struct ncx_clone *clone, const char *address, size_t size)
{
  uint64_t bits = 0;
  for (size_t i = 0; i < size; i++)
    bits |= ncx_clone_load (clone, address + i, 1) << 8 * i;
  return bits;
}

/* What the slice has stored itself is not one of its inputs.  */

uint64_t
ncx_clone_load (struct ncx_clone *clone, const void *address, size_t size)
{
  size_t offset = (uintptr_t)address % 8;
  const struct ncx_shadow *shadow = find_shadow (clone, address);
  unsigned wanted = ((1u << size) - 1) << offset, stored = 0, own = 0;
  if (shadow->run == clone->run)
    {
      stored = shadow->stored & wanted;
      own = shadow->slice == clone->slice ? shadow->stored_in_slice & wanted
                                          : 0;
    }
  if (offset + size > 8 || (stored && stored != wanted)
      || (own && own != wanted))
    return load_bytewise (clone, address, size);

  uint64_t bits = read_bits (
      stored ? (const char *)&shadow->bits + offset : address, size);
  if (!own)
    log_access (clone, address, size, false, bits);
  return bits;
}

static inline struct ncx_shadow *
make_shadow (struct ncx_clone *clone, const void *address)
{
  struct ncx_shadow *shadow = find_shadow (clone, address);
  if (shadow->run == clone->run)
    return shadow;
  clone->is_full = ++clone->shadow_count > 1 << (clone->shadow_bits - 1);
  if (clone->is_full)
    ncx_shield_escape ();
  *shadow = (struct ncx_shadow){ .index = (uintptr_t)address / 8,
                                 .run = clone->run };
  return shadow;
}

void
ncx_clone_store (struct ncx_clone *clone, void *address, size_t size,
                 uint64_t bits)
{
  size_t offset = (uintptr_t)address % 8;
  if (offset + size > 8)
    {
      for (size_t i = 0; i < size; i++)
        ncx_clone_store (clone, (char *)address + i, 1, bits >> 8 * i);
      return;
    }

  struct ncx_shadow *shadow = make_shadow (clone, address);
  unsigned bytes = ((1u << size) - 1) << offset;
  if (shadow->slice != clone->slice)
    shadow->stored_in_slice = 0;
  shadow->slice = clone->slice;
  shadow->stored |= bytes;
  shadow->stored_in_slice |= bytes;
  write_bits ((char *)&shadow->bits + offset, size, bits);
  log_access (clone, address, size, true, bits);
}

static void *
address_in (uint64_t word)
{
  return ncx_word_pointer (word & ((UINT64_C (1) << NCX_LOG_SIZE_SHIFT) - 1));
}

static size_t
size_in (uint64_t word)
{
  return word >> NCX_LOG_SIZE_SHIFT & 15;
}

static bool
is_store (uint64_t word)
{
  return word >> NCX_LOG_STORE_SHIFT;
}

/* Loads are checked in order, so each is one that the slice would make.  An
   access that AddressSanitizer objects to is left for the user's code to
   make, where it is reported.  */

bool
ncx_accesses_replay (const uint64_t *accesses, int count)
{
  const uint64_t *end = accesses + 2 * (size_t)count;
  struct ncx_extent written = { 0, 0 };
  for (const uint64_t *at = accesses; at < end; at += 2)
    if ((__asan_region_is_poisoned
         && __asan_region_is_poisoned (address_in (*at), size_in (*at)))
        || (!is_store (*at)
            && read_bits (address_in (*at), size_in (*at)) != at[1]))
      return false;
  for (const uint64_t *at = accesses; at < end; at += 2)
    if (is_store (*at))
      {
        uintptr_t low = (uintptr_t)address_in (*at);
        write_bits (address_in (*at), size_in (*at), at[1]);
        written = ncx_extent_join (
            written, (struct ncx_extent){ low, low + size_in (*at) });
      }
  if (written.high)
    ncx_memory_note_write (written);
  return true;
}

bool
ncx_accesses_hold (struct ncx_clone *clone, const uint64_t *accesses,
                   int count)
{
  for (const uint64_t *at = accesses; count-- > 0; at += 2)
    if (!is_store (*at)
        && ncx_clone_load (clone, address_in (*at), size_in (*at)) != at[1])
      return false;
  return true;
}

void
ncx_accesses_adopt (struct ncx_clone *clone, const uint64_t *accesses,
                    int count)
{
  for (const uint64_t *at = accesses; count-- > 0; at += 2)
    if (is_store (*at))
      ncx_clone_store (clone, address_in (*at), size_in (*at), at[1]);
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
ncx_clone_find_block (struct ncx_clone *clone, const void *address,
                      uint64_t *bounds)
{
  struct ncx_extent found;
  sigjmp_buf *way_out = ncx_shelter_pause (&clone->shelter);
  if (ncx_storage_find_reach ((uintptr_t)address, &found))
    {
      bounds[0] = found.low;
      bounds[1] = found.high - found.low;
    }
  ncx_shelter_resume (&clone->shelter, way_out);
}
