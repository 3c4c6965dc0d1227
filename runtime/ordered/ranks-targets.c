/* Finding the arrays that a loop's scatters add to, or that its tail stores
   to, and giving them homes.  Their addresses may differ from rank to rank, so
   they are listed in the order of the accesses.
 */

#include "ordered/ranks-targets.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "mpi/world/world.h"
#include "ordered/terms.h"

enum
{
  ALIGNMENT = 8 /* No element of a scatter is larger.  */
};

static void
add_span (struct ncx_targets *targets, struct ncx_segment span)
{
  for (int k = 0; k < targets->span_count; k++)
    if (!ncx_segment_is_empty (ncx_segment_meet (span, targets->spans[k])))
      {
        struct ncx_segment old = targets->spans[k];
        targets->spans[k] = targets->spans[--targets->span_count];
        targets->bytes -= old.high - old.low;
        return add_span (
            targets, (struct ncx_segment){ ncx_least (span.low, old.low),
                                           ncx_most (span.high, old.high) });
      }
  targets->spans[targets->span_count++] = span;
  targets->bytes += span.high - span.low;
}

typedef bool write_test (const struct ncx_nest *nest,
                         const struct ncx_access *access);

/* Find the targets of the writes that pass TEST.  */

static bool
find (struct ncx_targets *targets, struct ncx_binding *binding,
      write_test *test)
{
  const struct ncx_nest *nest = binding->nest;
  *targets = (struct ncx_targets){
    .reaches
    = ncx_allocate (nest->accesses.count + 1, sizeof *targets->reaches),
    .spans = ncx_allocate (nest->accesses.count + 1, sizeof *targets->spans)
  };
  for (int k = 0; k < nest->accesses.count; k++)
    {
      const struct ncx_access *access = ncx_nest_access (nest, k);
      if (!(access->flags & NCX_ACCESS_WRITE) || !test (nest, access))
        continue;
      struct ncx_reach reach = ncx_reach_find (binding, k);
      if (!reach.inside)
        return false;
      if (ncx_segment_is_empty (reach.addresses))
        continue;
      targets->reaches[targets->reach_count++] = reach;
      add_span (targets, reach.addresses);
    }
  return true;
}

static bool
is_scatter (const struct ncx_nest *nest, const struct ncx_access *access)
{
  return ncx_group_is_scatter (nest, access->group);
}

bool
ncx_targets_find (struct ncx_targets *targets, struct ncx_binding *binding)
{
  return find (targets, binding, is_scatter);
}

static bool
is_logged (const struct ncx_nest *nest, const struct ncx_access *access)
{
  (void)nest;
  return access->flags & NCX_ACCESS_LOGGED;
}

bool
ncx_targets_find_logged (struct ncx_targets *targets,
                         struct ncx_binding *binding)
{
  return find (targets, binding, is_logged);
}

void
ncx_targets_give_homes (struct ncx_segment addresses)
{
  for (int64_t low = addresses.low; low < addresses.high;)
    {
      const struct ncx_array *next
          = ncx_array_find ((struct ncx_segment){ low, addresses.high });
      struct ncx_segment gap
          = { low, next ? (int64_t)next->base : addresses.high };
      int64_t block
          = (gap.high - gap.low - 1) / ncx_world.size / ALIGNMENT + 1;
      struct ncx_grid grid = { .count = 1,
                               .cuts[0] = { .stride = block * ALIGNMENT,
                                            .extent = ncx_world.size,
                                            .parts = ncx_world.size } };
      low = next ? ncx_array_addresses (next).high : addresses.high;
      if (!ncx_segment_is_empty (gap))
        ncx_array_enter (ncx_array_new (gap, &grid));
    }
}

void
ncx_targets_release (struct ncx_targets *targets)
{
  free (targets->reaches);
  free (targets->spans);
}
