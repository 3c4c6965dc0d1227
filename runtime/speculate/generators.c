/* Copying the state of the C library's random generators, which has no
   interface for reading it, and starting a clone's own generators from the
   copy.  */

#include "speculate/generators.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>

#include "storage/storage.h"

/* Where the library keeps its states.  */
static const int32_t *_Atomic live_table;
static const struct drand48_data *live_rand48;

static size_t
size_of_table (const int32_t *table)
{
  static const size_t words_by_kind[] = { 2, 8, 16, 32, NCX_RANDOM_WORDS };
  return words_by_kind[(uint32_t)*table % 5] * sizeof *table;
}

/* setstate gives away the table that was in use, after writing its kind and
   position to the first word.  A table of zeros is one of the simplest kind.
 */

static void
read_random (int32_t *table)
{
  int32_t spare[2] = { 0 };
  char *live = setstate ((char *)spare);
  memcpy (table, live, sizeof *table);
  memcpy (table, live, size_of_table (table));
  setstate (live);
  live_table = (const int32_t *)live;
}

/* seed48 gives away the last number, but resets the multiplier and the addend.
   So those are first found from the successors of 0 and 1.  */

static const unsigned short *
read_rand48 (unsigned short *parameters)
{
  unsigned short from_zero[3] = { 0 }, from_one[3] = { 1 };
  jrand48 (from_zero);
  jrand48 (from_one);
  uint64_t multiplier = 0;
  memcpy (&multiplier, from_one, sizeof from_one);
  multiplier -= from_zero[0];
  const unsigned short *last = seed48 (from_one);
  memcpy (parameters, last, sizeof from_one);
  memcpy (parameters + 3, &multiplier, sizeof from_one);
  parameters[6] = from_zero[0];
  lcong48 (parameters);
  return last;
}

void
ncx_seeds_read (struct ncx_seeds *seeds, unsigned wanted)
{
  seeds->known = wanted;
  if (wanted & NCX_GENERATOR_RANDOM)
    read_random (seeds->table);
  if (wanted & NCX_GENERATOR_RAND48)
    read_rand48 (seeds->parameters);
}

__attribute__ ((constructor (102))) static void
find_states (void)
{
  struct ncx_seeds seeds;
  read_random (seeds.table);
  const char *last = (const char *)read_rand48 (seeds.parameters);
  live_rand48 = (const void *)(last - offsetof (struct drand48_data, __old_x));
}

char *
__wrap_initstate (unsigned seed, char *table, size_t size)
{
  char *old = initstate (seed, table, size);
  if (old)
    live_table = (const int32_t *)table;
  return old;
}

char *
__wrap_setstate (char *table)
{
  char *old = setstate (table);
  if (old)
    live_table = (const int32_t *)table;
  return old;
}

/* setstate writes the first word of the table in use even when it refuses the
   new one.  A shared library may have changed tables unseen and freed the old
   one, so that is probed.  */

static bool
peek_random (int32_t *table)
{
  int error = errno;
  setstate ((char *)(int32_t[]){ -1, 0 });
  errno = error;
  const int32_t *live = live_table;
  if (!ncx_storage_is_accessible ((uintptr_t)live, sizeof *live, false))
    return false;
  *table = *live;
  size_t size = size_of_table (table);
  if (*table < 0 || (size_t)(*table / 5 + 1) * sizeof *table >= size
      || !ncx_storage_is_accessible ((uintptr_t)live, size, false))
    return false;
  memcpy (table + 1, live + 1, size - sizeof *table);
  return true;
}

static void
peek_rand48 (unsigned short *parameters)
{
  memcpy (parameters, live_rand48->__x, sizeof live_rand48->__x);
  memcpy (parameters + 3, &live_rand48->__a, sizeof live_rand48->__x);
  parameters[6] = live_rand48->__c;
}

void
ncx_seeds_peek (struct ncx_seeds *seeds, unsigned wanted)
{
  seeds->known = wanted;
  if (wanted & NCX_GENERATOR_RANDOM && !peek_random (seeds->table))
    seeds->known &= ~NCX_GENERATOR_RANDOM;
  if (wanted & NCX_GENERATOR_RAND48)
    peek_rand48 (seeds->parameters);
}

void
ncx_seeds_write (const struct ncx_seeds *seeds)
{
  if (seeds->known & NCX_GENERATOR_RANDOM)
    {
      int32_t spare[2] = { 0 };
      char *live = setstate ((char *)spare);
      memcpy (live, seeds->table, size_of_table (seeds->table));
      setstate (live);
    }
  if (seeds->known & NCX_GENERATOR_RAND48)
    lcong48 ((unsigned short *)seeds->parameters);
}

bool
ncx_generator_start (struct ncx_generators *generators,
                     enum ncx_generator generator,
                     const struct ncx_seeds *seeds)
{
  unsigned fresh = seeds->known & generator & ~generators->started;
  generators->started |= fresh;
  if (fresh == NCX_GENERATOR_RANDOM)
    {
      int32_t spare[2] = { 0 };
      memcpy (generators->table, seeds->table, sizeof seeds->table);
      generators->random = (struct random_data){ .state = spare + 1 };
      setstate_r ((char *)generators->table, &generators->random);
    }
  else if (fresh)
    lcong48_r ((unsigned short *)seeds->parameters, &generators->rand48);
  return generators->started & generator;
}
