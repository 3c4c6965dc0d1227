/* Clearing and merging the partial results of threads and ranks (partial.h),
   and applying the total to the user's variables, arrays, errno and exception
   flags.  */

#include "reduce/partial.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <string.h>

#include "reduce/merge.h"

void
ncx_partial_clear (const struct ncx_layout *layout,
                   struct ncx_partial *partial)
{
  const struct ncx_nest *nest = layout->nest;
  *partial = (struct ncx_partial){ 0 };
  ncx_results_clear (nest, partial->results);
  memset (ncx_partial_at (partial, layout->sums), 0,
          nest->term_buffer_count * sizeof (struct ncx_sum));

  for (int g = 0; g < nest->groups.count; g++)
    {
      const struct ncx_group *group
          = &NCX_TABLE (nest, struct ncx_group, groups)[g];
      void *copy = ncx_partial_at (partial, layout->groups[g].offset);
      if (group->merge == NCX_MERGE_SUM)
        memset (copy, 0, layout->groups[g].size);
      else if (group->merge != NCX_MERGE_SCRATCH)
        ncx_elements_clear (group, copy, layout->groups[g].size);
    }
}

static void
merge_sums (struct ncx_sum *into, const struct ncx_sum *other, size_t count)
{
  for (size_t k = 0; k < count; k++)
    ncx_sum_merge (&into[k], &other[k]);
}

static void
merge_group (const struct ncx_group *group, void *into, const void *other,
             size_t size)
{
  if (group->merge == NCX_MERGE_SUM)
    merge_sums (into, other, size / sizeof (struct ncx_sum));
  else if (group->merge != NCX_MERGE_SCRATCH)
    ncx_elements_merge (group, into, other, size);
}

void
ncx_partial_merge_scalars (const struct ncx_layout *layout,
                           struct ncx_partial *into,
                           const struct ncx_partial *later)
{
  const struct ncx_nest *nest = layout->nest;
  if (later->errno_stamp > into->errno_stamp)
    {
      into->errno_stamp = later->errno_stamp;
      into->errno_value = later->errno_value;
    }
  if (later->failure_stamp
      && (!into->failure_stamp || later->failure_stamp < into->failure_stamp))
    into->failure_stamp = later->failure_stamp;
  into->exceptions |= later->exceptions;
  ncx_results_merge (nest, into->results, later->results);
  merge_sums (ncx_partial_at (into, layout->sums),
              ncx_partial_at (later, layout->sums), nest->term_buffer_count);
}

void
ncx_partial_merge_elements (const struct ncx_layout *layout,
                            struct ncx_partial *into,
                            const struct ncx_partial *later, int owner,
                            int owners)
{
  for (int g = 0; g < layout->nest->groups.count; g++)
    {
      const struct ncx_group *group
          = &NCX_TABLE (layout->nest, struct ncx_group, groups)[g];
      if (group->merge == NCX_MERGE_SCRATCH)
        continue;
      size_t step = group->merge == NCX_MERGE_SUM
                        ? sizeof (struct ncx_sum)
                        : (size_t)group->element_size;
      size_t all = layout->groups[g].size / step, first = all * owner / owners;
      size_t offset = layout->groups[g].offset + first * step;
      merge_group (group, ncx_partial_at (into, offset),
                   ncx_partial_at (later, offset),
                   (all * (owner + 1) / owners - first) * step);
    }
}

void
ncx_partial_merge (const struct ncx_layout *layout, struct ncx_partial *into,
                   const struct ncx_partial *later)
{
  ncx_partial_merge_scalars (layout, into, later);
  ncx_partial_merge_elements (layout, into, later, 0, 1);
}

static void
add_to_element (void *place, int size, const struct ncx_sum *sum)
{
  float narrow;
  double wide;
  long double widest;
  if (size == sizeof narrow)
    {
      memcpy (&narrow, place, sizeof narrow);
      narrow = (float)ncx_sum_total (sum, narrow);
      memcpy (place, &narrow, sizeof narrow);
    }
  else if (size > (int)sizeof wide)
    {
      memcpy (&widest, place, sizeof widest);
      widest = ncx_sum_total_long (sum, widest);
      /* All ranks should have the same padding.  */
      memcpy (place, &widest, LDBL_MANT_DIG == 64 ? 10 : sizeof widest);
    }
  else
    {
      memcpy (&wide, place, sizeof wide);
      wide = ncx_sum_total (sum, wide);
      memcpy (place, &wide, sizeof wide);
    }
}

/* Apply to ARRAY the SIZE bytes of its COPY or its sums.  */

static void
apply_row (const struct ncx_group *group, char *array, const void *copy,
           size_t size)
{
  if (group->merge != NCX_MERGE_SUM)
    {
      merge_group (group, array, copy, size);
      return;
    }
  const struct ncx_sum *sums = copy;
  for (size_t k = 0; k < size / sizeof *sums; k++)
    if (!ncx_sum_is_empty (&sums[k]))
      add_to_element (array + k * group->element_size, group->element_size,
                      &sums[k]);
}

void
ncx_partial_apply_groups (const struct ncx_layout *layout,
                          const struct ncx_partial *partial)
{
  const struct ncx_nest *nest = layout->nest;
  for (int g = 0; g < nest->groups.count; g++)
    {
      const struct ncx_group_layout *place = &layout->groups[g];
      size_t size = place->size / place->rows;
      for (size_t row = 0; row < place->rows; row++)
        apply_row (&NCX_TABLE (nest, struct ncx_group, groups)[g],
                   (char *)ncx_layout_row (layout, g, row).low,
                   ncx_partial_at (partial, place->offset + row * size), size);
    }
}

void
ncx_partial_apply (const struct ncx_layout *layout,
                   const struct ncx_partial *partial,
                   struct ncx_result *results)
{
  const struct ncx_nest *nest = layout->nest;
  const struct ncx_result_rule *rules
      = NCX_TABLE (nest, struct ncx_result_rule, results);
  const struct ncx_sum *sums = ncx_partial_at (partial, layout->sums);

  ncx_results_merge (nest, results, partial->results);
  for (int k = 0; k < nest->results.count; k++)
    if (rules[k].merge == NCX_MERGE_SUM)
      add_to_element (results[k].value.bytes,
                      rules[k].take & NCX_LONG_DOUBLE ? sizeof (long double)
                                                      : sizeof (double),
                      &sums[rules[k].terms]);
  ncx_partial_apply_groups (layout, partial);

  if (partial->exceptions
      && partial->exceptions & ~fetestexcept (FE_ALL_EXCEPT))
    fesetexcept (partial->exceptions);
  if (partial->errno_stamp)
    errno = partial->errno_value;
}
