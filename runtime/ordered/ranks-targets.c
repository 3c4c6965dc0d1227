/* Finding the arrays that a loop's scatters add to.  Their addresses may
   differ from rank to rank, so they are listed in the order of the accesses.
 */

#include "ordered/ranks-targets.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "ordered/terms.h"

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

bool
ncx_targets_find (struct ncx_targets *targets, struct ncx_binding *binding)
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
      if (!(access->flags & NCX_ACCESS_WRITE)
          || !ncx_group_is_scatter (nest, access->group))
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

void
ncx_targets_release (struct ncx_targets *targets)
{
  free (targets->reaches);
  free (targets->spans);
}
