/* Clearing and merging the partial results of threads and ranks (partial.h),
   and applying the total to the user's variables, arrays, errno and exception
   flags.  */

#include "reduce/partial.h"

#include <errno.h>
#include <fenv.h>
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
ncx_partial_merge (const struct ncx_layout *layout, struct ncx_partial *into,
                   const struct ncx_partial *later)
{
  const struct ncx_nest *nest = layout->nest;
  if (later->errno_stamp > into->errno_stamp)
    {
      into->errno_stamp = later->errno_stamp;
      into->errno_value = later->errno_value;
    }
  into->exceptions |= later->exceptions;
  ncx_results_merge (nest, into->results, later->results);
  merge_sums (ncx_partial_at (into, layout->sums),
              ncx_partial_at (later, layout->sums), nest->term_buffer_count);

  for (int g = 0; g < nest->groups.count; g++)
    {
      size_t offset = layout->groups[g].offset;
      merge_group (&NCX_TABLE (nest, struct ncx_group, groups)[g],
                   ncx_partial_at (into, offset),
                   ncx_partial_at (later, offset), layout->groups[g].size);
    }
}

static void
add_to_element (void *place, int size, const struct ncx_sum *sum)
{
  float narrow;
  double wide;
  if (size == sizeof narrow)
    {
      memcpy (&narrow, place, sizeof narrow);
      narrow = (float)ncx_sum_total (sum, narrow);
      memcpy (place, &narrow, sizeof narrow);
    }
  else
    {
      memcpy (&wide, place, sizeof wide);
      wide = ncx_sum_total (sum, wide);
      memcpy (place, &wide, sizeof wide);
    }
}

static void
apply_group (const struct ncx_group *group,
             const struct ncx_group_layout *layout, const void *copy)
{
  char *array = (char *)layout->extent.low;
  if (group->merge != NCX_MERGE_SUM)
    {
      merge_group (group, array, copy, layout->size);
      return;
    }
  const struct ncx_sum *sums = copy;
  for (size_t k = 0; k < layout->size / sizeof *sums; k++)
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
    apply_group (&NCX_TABLE (nest, struct ncx_group, groups)[g],
                 &layout->groups[g],
                 ncx_partial_at (partial, layout->groups[g].offset));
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
      add_to_element (&results[k].value.real, sizeof (double),
                      &sums[rules[k].terms]);
  ncx_partial_apply_groups (layout, partial);

  if (partial->exceptions
      && partial->exceptions & ~fetestexcept (FE_ALL_EXCEPT))
    fesetexcept (partial->exceptions);
  if (partial->errno_stamp)
    errno = partial->errno_value;
}
