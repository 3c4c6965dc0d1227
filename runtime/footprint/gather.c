/* Finding the bytes that an access touches by reading its tables: a walk
   (walk.c) pins the outer loops, and the innermost table of a gather is read
   in one pass.  For u[i][j][k], each i is a step of the walk, and u[i][0],
   u[i][1] and so on each give one extent.  */

#include "footprint/gather.h"

#include "footprint/reach.h"

enum
{
  /* Entries further apart might have unreadable pages between them.  */
  WIDEST_STRIDE = 4096
};

static int
last_axis (uint64_t axes)
{
  return NCX_MAX_AXES - 1 - __builtin_clzll (axes);
}

bool
ncx_gather_find (struct ncx_gather *gather, struct ncx_binding *binding,
                 int index, struct ncx_extent object)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  const struct ncx_bound_access *access = &forms->accesses[index];
  *gather = (struct ncx_gather){ .forms = forms,
                                 .access = access,
                                 .object = object };
  if (!forms->valid || !(access->needs & forms->loads))
    return false;
  gather->load = last_axis (access->needs & forms->loads);
  uint64_t loops = forms->axes[gather->load].a.axes & forms->loops;
  if (!loops)
    return false;
  gather->loop = last_axis (loops);

  uint64_t load = ncx_axis_bit (gather->load);
  uint64_t loop = ncx_axis_bit (gather->loop);
  uint64_t others = (access->domain & ~(load | loop))
                    | (access->address.axes & loop) | access->size.axes;
  if (!ncx_forms_countable (forms, loop)
      || ncx_forms_closure (forms, others) & (load | loop)
      || !ncx_binding_may_read (binding, access->needs))
    return false;
  gather->readable = ncx_walk_readable (binding, gather->load);
  return true;
}

void
ncx_gather_adapt (const struct ncx_gather *gather, struct ncx_walk *walk)
{
  const struct ncx_forms *forms = gather->forms;
  walk->reads &= forms->loads & ~ncx_axis_bit (gather->load);
  walk->pins |= ncx_forms_countable (forms, forms->axes[gather->load].needs);
  walk->pins &= ~ncx_axis_bit (gather->loop);
}

/* The values of AFFINE without its term in AXIS, whose coefficient goes to
 *SLOPE.  */

static struct ncx_range
range_without (const struct ncx_affine *affine,
               const struct ncx_interval *values, int axis, int64_t *slope)
{
  struct ncx_range range = { affine->constant, affine->constant };
  for (int k = 0; k < affine->count; k++)
    if (affine->slopes[k].axis == axis)
      *slope = affine->slopes[k].coefficient;
    else
      ncx_range_add (&range, affine->slopes[k].coefficient,
                     values[affine->slopes[k].axis]);
  return range;
}

/* A gather at one point of a walk.  Each trip reads an entry, and touches the
   bytes of REST moved by SCALE times that.  */
struct pass
{
  bool is_regular; /* Otherwise nothing more is known.  */
  uintptr_t first_entry;
  int64_t count, stride, scale;
  struct ncx_range rest;
};

static inline struct pass
pass_at (const struct ncx_gather *gather, const struct ncx_interval *values)
{
  struct pass pass = { 0 };
  struct ncx_interval trips = values[gather->loop];
  struct ncx_range table = range_without (&gather->forms->axes[gather->load].a,
                                          values, gather->loop, &pass.stride);
  ncx_wide size = ncx_affine_range (&gather->access->size, values).high;
  pass.rest = range_without (&gather->access->address, values, gather->load,
                             &pass.scale);
  pass.rest.high += size - 1;
  pass.first_entry
      = (uintptr_t)(table.low + (ncx_wide)trips.low * pass.stride);
  pass.count = ncx_saturate ((ncx_wide)trips.high - trips.low + 1);
  pass.is_regular = table.low == table.high && size > 0;
  return pass;
}

/* Pass EXTENT on, unless it is empty.  False if it has no bounds.  */

static inline bool
report (struct ncx_extent extent, ncx_extent_visitor *visit, void *data)
{
  if (ncx_extent_is_everything (extent))
    return false;
  if (extent.low < extent.high)
    visit (data, extent);
  return true;
}

/* The entries are not known, so any trip may touch anything within reach.  The
   first and the last stand for them all.  */

static bool
visit_ends (struct ncx_gather *gather, const struct ncx_interval *values,
            ncx_extent_visitor *visit, void *data)
{
  struct ncx_extent reach
      = ncx_walk_extent (gather->access, values, gather->object);
  gather->trip = values[gather->loop].low;
  report (reach, visit, data);
  gather->trip = values[gather->loop].high;
  return report (reach, visit, data);
}

bool
ncx_gather_visit (struct ncx_gather *gather, const struct ncx_interval *values,
                  ncx_extent_visitor *visit, void *data)
{
  const struct ncx_bound_axis *load = &gather->forms->axes[gather->load];
  struct ncx_extent object = gather->object;
  struct pass pass = pass_at (gather, values);
  if (!pass.is_regular)
    return visit_ends (gather, values, visit, data);
  if (pass.count > NCX_WALK_LIMIT)
    return false;

  for (int64_t k = 0; k < pass.count; k++)
    {
      uintptr_t entry = pass.first_entry + (uintptr_t)k * pass.stride;
      ncx_wide move = (ncx_wide)pass.scale
                      * ncx_walk_read (load, &gather->readable, entry);
      struct ncx_range bytes = { pass.rest.low + move, pass.rest.high + move };
      gather->trip = values[gather->loop].low + k;
      if (!report (bytes.low >= object.low && bytes.high < object.high
                       ? (struct ncx_extent){ bytes.low, bytes.high + 1 }
                       : ncx_extent_clip (bytes, object),
                   visit, data))
        return false;
    }
  return true;
}

static void
widen (void *hull, struct ncx_extent extent)
{
  *(struct ncx_extent *)hull
      = ncx_extent_join (*(struct ncx_extent *)hull, extent);
}

/* Find the least and greatest entries that PASS reads.  False unless all that
   lies between them in the table can be read.  */

static bool
sweep (struct ncx_gather *gather, const struct pass *pass,
       struct ncx_interval *seen)
{
  const struct ncx_bound_axis *load = &gather->forms->axes[gather->load];
  if (!pass->is_regular || pass->count > NCX_WALK_LIMIT
      || pass->stride > WIDEST_STRIDE || pass->stride < -WIDEST_STRIDE)
    return false;
  int64_t stride = ncx_most (pass->stride, -pass->stride);
  uintptr_t length = stride * (pass->count - 1);
  uintptr_t start = pass->first_entry - (pass->stride < 0 ? length : 0);
  if ((start | stride) % load->size
      || !ncx_walk_can_read (&gather->readable, start, length + load->size))
    return false;
  *seen = (struct ncx_interval){ INT64_MAX, INT64_MIN };
  ncx_load_sweep (load, start, pass->count, stride, seen);
  return true;
}

struct ncx_extent
ncx_gather_hull (struct ncx_gather *gather, const struct ncx_interval *values)
{
  struct pass pass = pass_at (gather, values);
  struct ncx_interval seen;
  if (sweep (gather, &pass, &seen))
    {
      ncx_range_add (&pass.rest, pass.scale, seen);
      return ncx_extent_clip (pass.rest, gather->object);
    }
  struct ncx_extent hull = { 0, 0 };
  return ncx_gather_visit (gather, values, widen, &hull) ? hull
                                                         : NCX_ALL_MEMORY;
}

struct reporter
{
  struct ncx_gather gather; /* Unless IS_GATHER, only its access and object. */
  bool is_gather;
  ncx_extent_visitor *visit;
  void *data;
};

static bool
report_point (void *data, const struct ncx_interval *values)
{
  struct reporter *reporter = data;
  struct ncx_gather *gather = &reporter->gather;
  if (reporter->is_gather)
    return ncx_gather_visit (gather, values, reporter->visit, reporter->data);
  return report (ncx_walk_extent (gather->access, values, gather->object),
                 reporter->visit, reporter->data);
}

bool
ncx_footprint_walk (struct ncx_binding *binding, int access,
                    const struct ncx_box *box, ncx_extent_visitor *visit,
                    void *data)
{
  struct reporter reporter = { .visit = visit, .data = data };
  reporter.is_gather
      = ncx_gather_find (&reporter.gather, binding, access,
                         ncx_access_object (binding, access, true));
  struct ncx_walk walk = { .binding = binding,
                           .box = box,
                           .axes = reporter.gather.access->domain,
                           .reads = reporter.gather.access->needs,
                           .budget = NCX_WALK_LIMIT,
                           .visit = report_point,
                           .data = &reporter };
  if (reporter.is_gather)
    ncx_gather_adapt (&reporter.gather, &walk);
  return ncx_walk_run (&walk) == NCX_WALK_DONE;
}

bool
ncx_footprint_scan (struct ncx_binding *binding, int access,
                    const struct ncx_box *box, struct ncx_extent *hull)
{
  *hull = (struct ncx_extent){ 0, 0 };
  return ncx_footprint_walk (binding, access, box, widen, hull);
}
