/* Finding what a tile touches, and where a stage's work lies.

   A statement's points are those at which some linear forms of its counters
   are not negative.  Each such form narrows the counters' intervals: with j <=
   i, a tile with i < 10 has j < 10 too.  The addresses over the resulting box
   bound the tile's footprint.  Work is estimated from a quasi-random sample of
   the points.  */

#include "affine/ranks-points.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/range.h"
#include "footprint/reach.h"

enum
{
  NARROWING_ROUNDS = 3,
  MIN_SAMPLES = 64, /* Of each statement.  */
  MAX_SAMPLES = 2048,
  WORK_PER_SAMPLE = 1 << 16,
  MICRO_KERNEL_GAIN
  = 8 /* How much faster an operation is in a register tile.  */
};

struct linear
{
  int64_t constant, slope[NCX_MAX_DEPTH];
};

static struct linear
evaluate (const struct ncx_bands_call *call, const struct ncx_point_form *form,
          int depth)
{
  struct linear linear = { .constant = call->values[form->constant] };

  for (int level = 0; level < depth; level++)
    linear.slope[level] = call->values[form->slope[level]];
  return linear;
}

/* Narrow the counter at LEVEL to where FORM can be WITHIN, given the others.
   False if nothing is left.  */

static bool
narrow (struct ncx_interval *counters, int depth, int level,
        const struct linear *form, struct ncx_range within)
{
  struct ncx_range rest = { form->constant, form->constant };
  ncx_wide slope = form->slope[level];

  for (int other = 0; other < depth; other++)
    if (other != level)
      ncx_range_add (&rest, form->slope[other], counters[other]);

  ncx_wide low = within.low - rest.high, high = within.high - rest.low;
  if (slope == 0)
    return low <= 0 && high >= 0;

  struct ncx_range allowed
      = slope > 0 ? (struct ncx_range){ ncx_ceiling (low, slope),
                                        ncx_floor (high, slope) }
                  : (struct ncx_range){ ncx_ceiling (-high, -slope),
                                        ncx_floor (-low, -slope) };
  counters[level] = ncx_range_narrow (
      ncx_range_meet (allowed, (struct ncx_range){ counters[level].low,
                                                   counters[level].high }));
  return counters[level].low <= counters[level].high;
}

/* A statement with the values of one call.  */
struct domain
{
  int depth, rank;
  struct linear limits[NCX_MAX_DEPTH][2], coordinates[NCX_MAX_BAND];
};

static const struct ncx_range not_negative = { 0, NCX_HUGE };

static void
bind_domain (struct domain *domain, const struct ncx_bands_call *call,
             const struct ncx_tile_statement *statement)
{
  domain->depth = statement->depth;
  domain->rank = ncx_bands_stage (call->bands, statement->stage)->rank;
  for (int level = 0; level < statement->depth; level++)
    for (int k = 0; k < 2; k++)
      domain->limits[level][k]
          = evaluate (call, &statement->limits[level][k], statement->depth);
  for (int d = 0; d < domain->rank; d++)
    domain->coordinates[d]
        = evaluate (call, &statement->coordinates[d], statement->depth);
}

/* Find the counter at LEVEL from those around it.  */

static bool
enter_loop (const struct domain *domain, struct ncx_interval *counters,
            int level)
{
  counters[level] = (struct ncx_interval){ -NCX_FAR, NCX_FAR };
  return narrow (counters, level + 1, level, &domain->limits[level][0],
                 not_negative)
         && narrow (counters, level + 1, level, &domain->limits[level][1],
                    not_negative);
}

static bool
narrow_all (const struct domain *domain, struct ncx_interval *counters,
            const struct linear *form, struct ncx_range within)
{
  for (int level = 0; level < domain->depth; level++)
    if (!narrow (counters, domain->depth, level, form, within))
      return false;
  return true;
}

/* Set COUNTERS to a box around the points in TILE, if there may be any.  */

static bool
enclose (const struct domain *domain, const struct ncx_tile *tile,
         struct ncx_interval *counters)
{
  bool any = true;

  for (int level = 0; any && level < domain->depth; level++)
    any = enter_loop (domain, counters, level);
  for (int round = 0; round < NARROWING_ROUNDS; round++)
    {
      for (int d = 0; any && d < domain->rank; d++)
        any = narrow_all (
            domain, counters, &domain->coordinates[d],
            (struct ncx_range){ tile->first[d], tile->end[d] - 1 });
      for (int k = 0; any && k < 2 * domain->depth; k++)
        any = narrow_all (domain, counters, &domain->limits[k / 2][k % 2],
                          not_negative);
    }
  return any;
}

static void
add_element (const struct ncx_atlas *atlas,
             const struct ncx_tile_element *element, int depth,
             const struct ncx_interval *counters, struct ncx_set *places)
{
  static struct ncx_set own;
  struct linear address = evaluate (atlas->call, &element->address, depth);
  struct ncx_range bytes = { address.constant, address.constant };

  for (int level = 0; level < depth; level++)
    ncx_range_add (&bytes, address.slope[level], counters[level]);

  struct ncx_span span = { .start = bytes.low, .size = element->size };
  ncx_span_repeat (&span, address.slope, counters, depth);
  own.count = 0;
  ncx_atlas_append (atlas, element, &span, &own);
  ncx_set_sort (&own);
  ncx_set_unite (places, &own);
}

/* Does a parallel coordinate of STAGE move with the counter along which
   STATEMENT's ELEMENT takes the longest steps?  */

static bool
has_parallel_rows (const struct ncx_bands_call *call,
                   const struct ncx_tile_stage *stage,
                   const struct ncx_tile_statement *statement,
                   const struct ncx_tile_element *element)
{
  struct linear address = evaluate (call, &element->address, statement->depth);
  int widest = 0;

  for (int level = 1; level < statement->depth; level++)
    if (llabs (address.slope[level]) > llabs (address.slope[widest]))
      widest = level;
  for (int d = 0; d < stage->rank; d++)
    if (stage->dimensions[d].is_parallel
        && evaluate (call, &statement->coordinates[d], statement->depth)
               .slope[widest])
      return true;
  return false;
}

bool
ncx_points_cross_rows (const struct ncx_bands_call *call, int stage)
{
  const struct ncx_bands *bands = call->bands;
  const struct ncx_tile_stage *it = ncx_bands_stage (bands, stage);
  const struct ncx_tile_element *elements
      = NCX_TABLE (bands, struct ncx_tile_element, elements);
  bool has_lines = false, crosses = false;

  for (int d = 0; d < it->rank; d++)
    has_lines |= it->dimensions[d].is_parallel;
  for (int k = 0; k < bands->statements.count; k++)
    {
      const struct ncx_tile_statement *statement
          = &NCX_TABLE (bands, struct ncx_tile_statement, statements)[k];
      for (int e = statement->first_element; e < statement->end_element; e++)
        crosses |= statement->stage == stage && statement->depth > 1
                   && elements[e].is_write && elements[e].scratch == NCX_NONE
                   && !has_parallel_rows (call, it, statement, &elements[e]);
    }
  return has_lines && crosses && !it->micro_kernel_count;
}

bool
ncx_points_touch (const struct ncx_atlas *atlas, int stage,
                  const struct ncx_tile *tile, struct ncx_set *touched,
                  struct ncx_set *written)
{
  const struct ncx_bands *bands = atlas->call->bands;
  const struct ncx_tile_element *elements
      = NCX_TABLE (bands, struct ncx_tile_element, elements);
  bool any = false;

  touched->count = written->count = 0;
  for (int k = 0; k < bands->statements.count; k++)
    {
      const struct ncx_tile_statement *statement
          = &NCX_TABLE (bands, struct ncx_tile_statement, statements)[k];
      struct ncx_interval counters[NCX_MAX_DEPTH];
      struct domain domain;

      if (statement->stage != stage)
        continue;
      bind_domain (&domain, atlas->call, statement);
      if (!enclose (&domain, tile, counters))
        continue;
      any = true;
      for (int e = statement->first_element; e < statement->end_element; e++)
        add_element (atlas, &elements[e], statement->depth, counters,
                     elements[e].is_write ? written : touched);
    }
  ncx_set_intersect (written, &atlas->written);
  ncx_set_unite (touched, written);
  return any;
}

/* How far along its loop at LEVEL the INDEXth of COUNT samples lies, in units
   of 2^-32.  Multiples of the square roots of primes fill a cube evenly.  */

static uint32_t
fraction (int level, int index, int count)
{
  static const uint32_t roots[NCX_MAX_DEPTH]
      = { 0, 0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f };

  return level == 0 ? ((2 * (uint64_t)index + 1) << 31) / count
                    : roots[level] * (uint32_t)(index + 1);
}

static bool
draw (const struct domain *domain, int operations, int index, int count,
      struct ncx_sample *sample)
{
  struct ncx_interval counters[NCX_MAX_DEPTH];
  ncx_wide work = operations;

  for (int level = 0; level < domain->depth; level++)
    {
      if (!enter_loop (domain, counters, level))
        return false;

      ncx_wide trips = counters[level].high - counters[level].low + 1;
      counters[level].high = counters[level].low
          += (int64_t)(trips * fraction (level, index, count) >> 32);
      work = ncx_min (work * trips, NCX_FAR);
    }
  *sample = (struct ncx_sample){ .work = (int64_t)work / count + 1 };
  for (int d = 0; d < domain->rank; d++)
    {
      sample->at[d] = domain->coordinates[d].constant;
      for (int level = 0; level < domain->depth; level++)
        sample->at[d]
            += domain->coordinates[d].slope[level] * counters[level].low;
    }
  return true;
}

static void
sample_statement (const struct ncx_bands_call *call,
                  const struct ncx_tile_statement *statement,
                  struct ncx_samples *samples)
{
  int count = (int)ncx_most (
      MIN_SAMPLES, ncx_least (MAX_SAMPLES, call->work / WORK_PER_SAMPLE));
  struct domain domain;

  bind_domain (&domain, call, statement);
  samples->all = ncx_reallocate (samples->all, samples->count + count,
                                 sizeof *samples->all);
  for (int index = 0; index < count; index++)
    {
      struct ncx_sample *sample = &samples->all[samples->count];
      if (!draw (&domain, statement->operations, index, count, sample))
        continue;
      if (statement->has_micro_kernel)
        sample->work = sample->work / MICRO_KERNEL_GAIN + 1;
      samples->work += sample->work;
      samples->count++;
    }
}

struct ncx_samples
ncx_points_sample (const struct ncx_bands_call *call, int stage)
{
  const struct ncx_tile_statement *statements
      = NCX_TABLE (call->bands, struct ncx_tile_statement, statements);
  struct ncx_samples samples = { 0 };

  for (int k = 0; k < call->bands->statements.count; k++)
    if (statements[k].stage == stage)
      sample_statement (call, &statements[k], &samples);
  return samples;
}
