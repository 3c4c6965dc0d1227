/* Copies of the C library's random generators, for clones to draw from.  */

#ifndef NCX_SPECULATE_GENERATORS_H
#define NCX_SPECULATE_GENERATORS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum ncx_generator
{
  NCX_GENERATOR_RANDOM = 1, /* Of rand and random.  */
  NCX_GENERATOR_RAND48 = 2
};

enum
{
  NCX_RANDOM_WORDS = 64 /* The most that initstate uses.  */
};

/* The library's state at the start of a window.  */
struct ncx_seeds
{
  unsigned known; /* A set of generators.  */
  int32_t table[NCX_RANDOM_WORDS];
  unsigned short parameters[7]; /* As for lcong48.  */
};

struct ncx_generators
{
  unsigned started;
  int32_t table[NCX_RANDOM_WORDS];
  struct random_data random;
  struct drand48_data rand48;
};

/* Read the state of the WANTED generators, and leave it as it was.  No other
   thread may draw from them meanwhile.  */
void ncx_seeds_read (struct ncx_seeds *seeds, unsigned wanted);

/* Likewise, but other threads may, so SEEDS are only good for guesses.  */
void ncx_seeds_peek (struct ncx_seeds *seeds, unsigned wanted);

/* The user's calls, which tell where the table of rand is.  */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
char *__wrap_initstate (unsigned seed, char *table, size_t size);
char *__wrap_setstate (char *table);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* Give the library's generators the state that SEEDS were read in.  */
void ncx_seeds_write (const struct ncx_seeds *seeds);

/* Make sure that GENERATOR has been started from SEEDS.  False if they lack
   it.  */
bool ncx_generator_start (struct ncx_generators *generators,
                          enum ncx_generator generator,
                          const struct ncx_seeds *seeds);

#endif
