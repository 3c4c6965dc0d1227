/* Assertions and repeatable random numbers for the unit tests.  */

#ifndef NCX_TEST_CHECK_H
#define NCX_TEST_CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                      \
  ((condition) ? (void)0 : check_failed (#condition, __FILE__, __LINE__))

static inline _Noreturn void
check_failed (const char *condition, const char *file, int line)
{
  fprintf (stderr, "%s:%d: failed: %s\n", file, line, condition);
  abort ();
}

static uint64_t random_state;

/* SplitMix64.  */
static inline uint64_t
random_bits (void)
{
  uint64_t z = random_state += UINT64_C (0x9e3779b97f4a7c15);
  z = (z ^ z >> 30) * UINT64_C (0xbf58476d1ce4e5b9);
  z = (z ^ z >> 27) * UINT64_C (0x94d049bb133111eb);
  return z ^ z >> 31;
}

static inline int
random_in (int low, int high)
{
  return low + (int)(random_bits () % (high - low + 1));
}

#endif
