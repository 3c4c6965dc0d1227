/* Mixing the bits of an integer, for hashes and checksums.  */

#ifndef NCX_CORE_SCRAMBLE_H
#define NCX_CORE_SCRAMBLE_H

#include <stdint.h>

/* The finaliser of SplitMix64: each bit of the result depends on all BITS.  */
static inline uint64_t
ncx_scramble (uint64_t bits)
{
  bits = (bits ^ bits >> 30) * UINT64_C (0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C (0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

#endif
