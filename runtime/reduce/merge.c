/* Merging two partial values of a result or of an integer array, by the rules
   of enum ncx_merge.  Each value carries the position of the iteration that
   set it, so ties end as in the sequential loop in whatever order the merges
   come.  */

#include "reduce/merge.h"

#include <math.h>
#include <string.h>

#include "footprint/binding.h"
#include "core/integer.h"

static bool
is_arithmetic (enum ncx_merge merge)
{
  return merge <= NCX_MERGE_MAX_UNSIGNED;
}

static bool
is_signed (enum ncx_merge merge)
{
  return merge == NCX_MERGE_MIN_SIGNED || merge == NCX_MERGE_MAX_SIGNED;
}

/* For integers of SIZE bytes, extended as is_signed says.  */

static int64_t
identity (enum ncx_merge merge, int size)
{
  uint64_t ones = UINT64_MAX >> (64 - 8 * size);
  switch (merge)
    {
    case NCX_MERGE_MULTIPLY:
      return 1;
    case NCX_MERGE_AND:
    case NCX_MERGE_MIN_UNSIGNED:
      return ones;
    case NCX_MERGE_MIN_SIGNED:
      return ones >> 1;
    case NCX_MERGE_MAX_SIGNED:
      return ~(ones >> 1);
    default:
      return 0;
    }
}

static inline uint64_t
combine (enum ncx_merge merge, uint64_t a, uint64_t b)
{
  switch (merge)
    {
    case NCX_MERGE_ADD:
      return a + b;
    case NCX_MERGE_MULTIPLY:
      return a * b;
    case NCX_MERGE_AND:
      return a & b;
    case NCX_MERGE_OR:
      return a | b;
    case NCX_MERGE_XOR:
      return a ^ b;
    case NCX_MERGE_MIN_SIGNED:
      return (int64_t)a < (int64_t)b ? a : b;
    case NCX_MERGE_MAX_SIGNED:
      return (int64_t)a > (int64_t)b ? a : b;
    case NCX_MERGE_MIN_UNSIGNED:
      return a < b ? a : b;
    default:
      return a > b ? a : b;
    }
}

void
ncx_integers_fold (enum ncx_merge merge, struct ncx_result *into,
                   const uint64_t *values, const bool *is_skipped, int count)
{
  uint64_t all = into->value.integer;
  for (int i = 0; i < count; i++)
    if (!is_skipped || !is_skipped[i])
      all = merge == NCX_MERGE_ADD ? all + values[i]
                                   : combine (merge, all, values[i]);
  into->value.integer = (int64_t)all;
}

struct ncx_result
ncx_result_empty (const struct ncx_result_rule *rule)
{
  struct ncx_result empty = { .value.bytes = { 0 } };
  empty.value.integer = identity (rule->merge, sizeof (int64_t));
  return empty;
}

void
ncx_results_clear (const struct ncx_nest *nest, struct ncx_result *results)
{
  const struct ncx_result_rule *rules
      = NCX_TABLE (nest, struct ncx_result_rule, results);
  for (int k = 0; k < nest->results.count; k++)
    results[k] = ncx_result_empty (&rules[k]);
}

#define COMPARE_REALS(x, y)                                                   \
  (isunordered (x, y) ? NCX_UNORDERED                                         \
   : (x) < (y)        ? NCX_LESS                                              \
   : (x) > (y)        ? NCX_GREATER                                           \
                      : NCX_EQUAL)

static enum ncx_outcome
compare (const struct ncx_result_rule *rule, const struct ncx_result *a,
         const struct ncx_result *b)
{
  enum ncx_merge merge = rule->merge;
  if (merge == NCX_MERGE_BEST_REAL && rule->take & NCX_LONG_DOUBLE)
    {
      long double x, y;
      memcpy (&x, a->value.bytes, sizeof x);
      memcpy (&y, b->value.bytes, sizeof y);
      return COMPARE_REALS (x, y);
    }
  if (merge == NCX_MERGE_BEST_REAL)
    return COMPARE_REALS (a->value.real, b->value.real);
  uint64_t bias = merge == NCX_MERGE_BEST_SIGNED ? UINT64_C (1) << 63 : 0;
  uint64_t x = a->value.integer ^ bias, y = b->value.integer ^ bias;
  return x < y ? NCX_LESS : x > y ? NCX_GREATER : NCX_EQUAL;
}

static bool
replaces (const struct ncx_result_rule *rule, const struct ncx_result *later,
          const struct ncx_result *earlier)
{
  if (rule->merge == NCX_MERGE_LAST
      || (rule->take & NCX_UNORDERED && later->restarted)
      || compare (rule, earlier, earlier) == NCX_UNORDERED)
    return true;
  return rule->take & compare (rule, later, earlier);
}

static bool
other_wins (const struct ncx_result_rule *rule, const struct ncx_result *own,
            const struct ncx_result *other)
{
  if (!own->stamp || !other->stamp)
    return other->stamp;
  return other->stamp > own->stamp ? replaces (rule, other, own)
                                   : !replaces (rule, own, other);
}

bool
ncx_result_merge (const struct ncx_result_rule *rule, struct ncx_result *into,
                  const struct ncx_result *later)
{
  if (is_arithmetic (rule->merge))
    into->value.integer
        = combine (rule->merge, into->value.integer, later->value.integer);
  if (is_arithmetic (rule->merge) || rule->merge == NCX_MERGE_SUM
      || rule->merge == NCX_MERGE_FOLLOW)
    return false;

  bool restarted = into->restarted || later->restarted;
  bool wins = other_wins (rule, into, later);
  if (wins)
    *into = *later;
  into->restarted = restarted;
  return wins;
}

void
ncx_results_merge (const struct ncx_nest *nest, struct ncx_result *into,
                   const struct ncx_result *later)
{
  const struct ncx_result_rule *rules
      = NCX_TABLE (nest, struct ncx_result_rule, results);
  for (int k = 0; k < nest->results.count; k++)
    if (ncx_result_merge (&rules[k], &into[k], &later[k]))
      for (int f = 0; f < nest->results.count; f++)
        if (rules[f].merge == NCX_MERGE_FOLLOW && rules[f].leader == k)
          into[f] = later[f];
}

void
ncx_elements_clear (const struct ncx_group *group, void *elements, size_t size)
{
  int step = group->element_size;
  int64_t neutral = identity (group->merge, step);
  if (neutral == 0)
    memset (elements, 0, size);
  else
    for (size_t at = 0; at < size; at += step)
      ncx_integer_store ((char *)elements + at, step, neutral);
}

void
ncx_elements_merge (const struct ncx_group *group, void *into,
                    const void *other, size_t size)
{
  enum ncx_merge merge = group->merge;
  int step = group->element_size;
  bool sign = is_signed (merge);
  int64_t neutral = identity (merge, step);
  for (size_t at = 0; at < size; at += step)
    {
      int64_t part = ncx_integer_load ((const char *)other + at, step, sign);
      if (part == neutral)
        continue;
      void *place = (char *)into + at;
      ncx_integer_store (
          place, step,
          combine (merge, ncx_integer_load (place, step, sign), part));
    }
}
