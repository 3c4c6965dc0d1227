/* The log of what a slice does to memory.  An entry is two words: an address,
   with its size and whether it is a store in the top bits; and the bits loaded
   or stored.  A size of 0 stands for a run of bytes, whose count is then the
   second word, and which follow.  */

#ifndef NCX_SPECULATE_LOG_H
#define NCX_SPECULATE_LOG_H

#include <string.h>

#include "speculate/clone.h"

enum
{
  NCX_LOG_SIZE_SHIFT = 56,
  NCX_LOG_STORE_SHIFT = 63
};

static inline uint64_t
ncx_bits_read (const void *address, size_t size)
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
ncx_bits_write (void *address, size_t size, uint64_t bits)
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

/* Add an entry to the record that CLONE has open.  */
static inline void
ncx_log_word (struct ncx_clone *clone, const void *address, uint64_t size,
              bool is_store, uint64_t bits)
{
  if ((uintptr_t)address >> NCX_LOG_SIZE_SHIFT)
    ncx_shield_escape ();
  uint64_t *entry = ncx_clone_reserve (clone, 2);
  entry[0] = (uintptr_t)address | size << NCX_LOG_SIZE_SHIFT
             | (uint64_t)is_store << NCX_LOG_STORE_SHIFT;
  entry[1] = bits;
  clone->last_run = NULL;
  clone->record->access_count++;
}

/* Likewise for the SIZE BYTES of a run at ADDRESS.  */
void ncx_log_run (struct ncx_clone *clone, const char *address,
                  const char *bytes, size_t size, bool is_store);

/* If memory still holds what RECORD read, make its stores and return true.  */
bool ncx_log_replay (const struct ncx_record *record,
                     const struct ncx_slice_shape *shape);

/* The two halves of that, in the memory that CLONE sees between slices.  */
bool ncx_log_holds (struct ncx_clone *clone, const struct ncx_record *record,
                    const struct ncx_slice_shape *shape);
void ncx_log_adopt (struct ncx_clone *clone, const struct ncx_record *record,
                    const struct ncx_slice_shape *shape);

#endif
