/* Integers of 1, 2, 4 or 8 bytes, at any alignment.  */

#ifndef NCX_CORE_INTEGER_H
#define NCX_CORE_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

union __attribute__ ((packed, may_alias)) ncx_integer
{
  uint8_t one;
  uint16_t two;
  uint32_t four;
  uint64_t eight;
};

static inline bool
ncx_integer_has_size (int64_t size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

static inline int64_t
ncx_integer_load (const void *address, int size, bool is_signed)
{
  const union ncx_integer *x = address;
  switch (size)
    {
    case 1:
      return is_signed ? (int8_t)x->one : (int64_t)x->one;
    case 2:
      return is_signed ? (int16_t)x->two : (int64_t)x->two;
    case 4:
      return is_signed ? (int32_t)x->four : (int64_t)x->four;
    default:
      return x->eight;
    }
}

static inline void
ncx_integer_store (void *address, int size, int64_t value)
{
  union ncx_integer *x = address;
  switch (size)
    {
    case 1:
      x->one = value;
      break;
    case 2:
      x->two = value;
      break;
    case 4:
      x->four = value;
      break;
    default:
      x->eight = value;
    }
}

#endif
