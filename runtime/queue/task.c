/* Recording a call of a nest as a task, which can run later and in pieces.

   The arguments are copied, and each case of each access (footprint/cases.h)
   becomes a patch: a run of bytes that slides with the counters of the box.
   Neighbouring patches are joined, so the reads a[i - 1], a[i] and a[i + 1] of
   doubles make one patch of 24 bytes with a slope of 8.  */

#include "queue/task.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "footprint/progressions.h"
#include "footprint/reach.h"
#include "footprint/summaries.h"

enum
{
  CACHE_LINE = 64,
  /* A row of fewer cache lines does not repay being run in two parts.  */
  LEAST_LINES = 24
};

bool
ncx_task_can_join (const struct ncx_nest *nest)
{
  int neither = NCX_NEST_NO_FUSE | NCX_NEST_NO_TILE;
  return !(nest->flags
           & (NCX_NEST_ORDERED | NCX_NEST_WAVEFRONT | NCX_NEST_OPAQUE
              | NCX_NEST_SERIAL))
         && (nest->flags & neither) != neither && nest->groups.count == 0
         && !ncx_nest_has_assertions (nest);
}

bool
ncx_task_can_wait (const struct ncx_nest *nest)
{
  return ncx_task_can_join (nest) && nest->results.count == 0;
}

struct ncx_extent
ncx_patch_hull (const struct ncx_patch *patch, const struct ncx_box *box)
{
  struct ncx_range bytes = { patch->start, patch->start + patch->length - 1 };
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      struct ncx_interval trips
          = { ncx_max (box->first[d], patch->box.first[d]),
              ncx_min (box->end[d], patch->box.end[d]) - 1 };
      if (trips.low > trips.high)
        return (struct ncx_extent){ 0, 0 };
      ncx_range_add (&bytes, patch->slope[d], trips);
    }
  return ncx_extent_clip (bytes, patch->object);
}

bool
ncx_patch_is_in (const struct ncx_task *task, const struct ncx_patch *patch,
                 struct ncx_extent array)
{
  return ncx_extent_overlaps (ncx_patch_hull (patch, &task->box), array);
}

static int64_t
anchor_of (const struct ncx_binding *binding, int access)
{
  return ncx_binding_constant (binding,
                               ncx_binding_access (binding, access)->anchor);
}

/* A kernel shifts all accesses that have one anchor together, so they must all
   lie in ARRAY.  */

bool
ncx_patch_can_move (const struct ncx_task *task, const struct ncx_patch *patch,
                    struct ncx_extent array)
{
  const struct ncx_binding *binding = &task->binding;
  const struct ncx_access *own = ncx_binding_access (binding, patch->access);
  if (!(binding->nest->flags & NCX_NEST_MOVABLE)
      || binding->nest->flags & NCX_NEST_NO_FUSE
      || !(own->flags & NCX_ACCESS_ANCHORED))
    return false;
  for (int k = 0; k < task->patch_count; k++)
    if (anchor_of (binding, task->patches[k].access)
            == anchor_of (binding, patch->access)
        && !ncx_patch_is_in (task, &task->patches[k], array))
      return false;
  return true;
}

struct builder
{
  struct ncx_task *task;
  struct ncx_patch blank; /* All of the object, at every point.  */
};

/* Buffers move each access, updates take some over, and tables are looked up
 * by theirs.  */

static bool
needs_own_patch (struct ncx_task *task, int access)
{
  const struct ncx_forms *forms = ncx_binding_forms (&task->binding);
  for (uint64_t loads = forms->loads; loads; loads &= loads - 1)
    if (forms->axes[ncx_axis_first (loads)].access == access)
      return true;
  return task->binding.nest->flags & (NCX_NEST_MOVABLE | NCX_NEST_UPDATES);
}

/* Widen OLD by PATCH if they move together, at most one step apart: the
   members of a structure, or neighbours in a row.  */

static bool
absorb (struct ncx_patch *old, const struct ncx_patch *patch)
{
  if (old->write != patch->write || old->object.low != patch->object.low
      || old->object.high != patch->object.high || old->stride != patch->stride
      || memcmp (old->slope, patch->slope, sizeof old->slope) != 0
      || memcmp (&old->box, &patch->box, sizeof old->box) != 0)
    return false;

  int64_t step = 0;
  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    if (old->slope[d] && (!step || llabs (old->slope[d]) < step))
      step = llabs (old->slope[d]);
  int64_t start = ncx_min (old->start, patch->start);
  int64_t length
      = ncx_max (old->start + old->length, patch->start + patch->length)
        - start;
  if (length - old->length - patch->length > step)
    return false;
  old->width
      = old->stride
            ? ncx_most ((old->start - start) % old->stride + old->width,
                        (patch->start - start) % old->stride + patch->width)
            : length;
  old->start = start;
  old->length = length;
  return true;
}

static void
append (struct ncx_task *task, const struct ncx_patch *patch)
{
  if (!needs_own_patch (task, patch->access))
    for (int k = task->patch_count - 1; k >= 0; k--)
      if (absorb (&task->patches[k], patch))
        return;
  task->patches
      = ncx_reallocate (task->patches, task->patch_count + 1, sizeof *patch);
  task->patches[task->patch_count++] = *patch;
}

/* Would sums of a few such values stay clear of overflow?  */

static bool
is_moderate (struct ncx_range range)
{
  ncx_wide far = (ncx_wide)1 << 58;
  return range.low > -far && range.high < far;
}

static bool
add_blank (const struct builder *builder)
{
  if (ncx_extent_is_everything (builder->blank.object))
    return false;
  append (builder->task, &builder->blank);
  return true;
}

/* Find the runs that PATCH has in the case ONE at ADDRESS, from the loops that
   are not in the box.  INNER is the innermost around it.  */

static void
find_runs (struct ncx_patch *patch, const struct ncx_case *one,
           const struct ncx_linear *address, int box_rank, int inner)
{
  int64_t stride = 0, steps = 0;
  bool has_others = false;
  for (int v = 0; v < one->count; v++)
    {
      int64_t slope = address->coefficient[v];
      int64_t span = one->values[v].high - one->values[v].low;
      if (one->axis[v] == inner)
        patch->inner_slope = slope;
      if (one->axis[v] < box_rank || !slope || !span)
        continue;
      has_others |= one->axis[v] != inner;
      if (llabs (slope) > stride)
        {
          stride = llabs (slope);
          steps = span;
        }
    }
  patch->inner_slope = has_others ? 0 : patch->inner_slope;
  patch->width = patch->length - stride * steps;
  patch->stride = stride > patch->width ? stride : 0;
  patch->width = patch->stride ? patch->width : patch->length;
}

/* Add the patch for the case ONE of an access.  The counters of the box give
   its slopes, and all other variables go into its length.  */

static bool
add_case (void *data, const struct ncx_case *one)
{
  const struct builder *builder = data;
  struct ncx_binding *binding = &builder->task->binding;
  struct ncx_patch patch = builder->blank;
  const struct ncx_bound_access *access
      = &ncx_binding_forms (binding)->accesses[patch.access];
  struct ncx_linear address = { 0 }, size = { 0 };
  ncx_case_add (one, &address, 1, &access->address);
  ncx_case_add (one, &size, 1, &access->size);
  ncx_wide most = ncx_case_range (one, &size).high;
  if (most <= 0)
    return true;

  struct ncx_range bytes = { address.constant, address.constant + most - 1 };
  struct ncx_range travel = { 0, 0 };
  for (int v = 0; v < one->count; v++)
    {
      int d = (uint8_t)one->axis[v];
      struct ncx_interval values = one->values[v];
      if (d >= binding->nest->box_rank)
        {
          ncx_range_add (&bytes, address.coefficient[v], values);
          continue;
        }
      patch.slope[d] = address.coefficient[v];
      patch.box.first[d] = values.low;
      patch.box.end[d] = values.high + 1;
      ncx_range_add (&travel, patch.slope[d],
                     (struct ncx_interval){ 0, values.high + 1 });
    }
  if (!is_moderate (bytes) || !is_moderate (travel))
    return add_blank (builder);

  patch.start = (int64_t)bytes.low;
  patch.length = (int64_t)(bytes.high - bytes.low + 1);
  find_runs (&patch, one, &address, binding->nest->box_rank,
             ncx_binding_access (binding, patch.access)->loop);
  append (builder->task, &patch);
  return true;
}

static bool
add_access (struct ncx_task *task, const struct ncx_scope *scope, int access)
{
  struct ncx_binding *binding = &task->binding;
  int flags = ncx_binding_access (binding, access)->flags;
  if (flags & NCX_ACCESS_HOISTED)
    return true;

  struct ncx_extent object = ncx_access_object (binding, access, true);
  struct builder builder = { task,
                             { .start = (int64_t)object.low,
                               .length = (int64_t)(object.high - object.low),
                               .width = (int64_t)(object.high - object.low),
                               .box = task->box,
                               .object = object,
                               .access = access,
                               .write = flags & NCX_ACCESS_WRITE } };
  return ncx_cases_visit (scope,
                          ncx_binding_forms (binding)->accesses[access].domain,
                          add_case, &builder)
         || add_blank (&builder);
}

/* The patches were made before tables could be read to find their objects.  */

bool
ncx_task_knows_objects (struct ncx_task *task)
{
  for (int k = 0; k < task->patch_count; k++)
    {
      const struct ncx_patch *patch = &task->patches[k];
      const struct ncx_home *home
          = ncx_access_home (&task->binding, patch->access);
      if (ncx_binding_access (&task->binding, patch->access)->object_size <= 0
          && !ncx_extent_is_everything (patch->object)
          && (home->is_by_pointer || home->block.low != patch->object.low))
        return false;
    }
  return true;
}

bool
ncx_task_tables_meet (struct ncx_task *task, const struct ncx_areas *areas)
{
  const struct ncx_forms *forms = ncx_binding_forms (&task->binding);
  for (uint64_t loads = forms->loads; loads; loads &= loads - 1)
    for (int k = 0; k < task->patch_count; k++)
      if (task->patches[k].access == forms->axes[ncx_axis_first (loads)].access
          && ncx_areas_conflict (
              areas, ncx_patch_hull (&task->patches[k], &task->box), false))
        return true;
  return false;
}

const struct ncx_patch *
ncx_task_lead (const struct ncx_task *task)
{
  const struct ncx_patch *lead = NULL;
  uintptr_t best = 0;
  for (int k = 0; k < task->patch_count; k++)
    {
      const struct ncx_patch *patch = &task->patches[k];
      struct ncx_extent hull = ncx_patch_hull (patch, &task->box);
      uintptr_t size = hull.high - hull.low;
      if (size
          && (!lead || patch->write > lead->write
              || (patch->write == lead->write && size > best)))
        {
          lead = patch;
          best = size;
        }
    }
  return lead;
}

static void
find_areas (struct ncx_task *task)
{
  for (int k = 0; k < task->patch_count; k++)
    {
      struct ncx_area area
          = { .touched = ncx_patch_hull (&task->patches[k], &task->box) };
      if (task->patches[k].write)
        area.written = area.touched;
      ncx_areas_add (&task->areas, area);
    }
}

/* The copy lies in its cache lines as the vector does, so it is as aligned. */

void
ncx_task_copy_vector (struct ncx_task *task, struct ncx_extent vector)
{
  const struct ncx_binding *binding = &task->binding;
  int count = binding->nest->accesses.count;
  size_t size = vector.high - vector.low;
  task->shifts
      = ncx_allocate (count * sizeof *task->shifts + CACHE_LINE + size, 1);
  char *copy = (char *)(task->shifts + count);
  copy += (vector.low - (uintptr_t)copy) % CACHE_LINE;
  int64_t shift = (int64_t)((uintptr_t)memcpy (copy, (void *)vector.low, size)
                            - vector.low);
  for (int k = 0; k < task->patch_count; k++)
    {
      struct ncx_patch *patch = &task->patches[k];
      if (!ncx_patch_is_in (task, patch, vector))
        continue;
      int64_t anchor = anchor_of (binding, patch->access);
      for (int access = 0; access < count; access++)
        if (anchor_of (binding, access) == anchor)
          task->shifts[access] = shift;
      patch->start += shift;
      patch->object
          = (struct ncx_extent){ vector.low + shift, vector.high + shift };
    }
  ncx_run_shift (task->run, task->shifts);
  ncx_areas_release (&task->areas);
  find_areas (task);
}

struct ncx_task *
ncx_task_borrow (struct ncx_task *task, const struct ncx_box *box)
{
  if (memcmp (box, &task->box, sizeof *box) == 0)
    return task;
  struct ncx_task *borrowed = ncx_reallocate (NULL, 1, sizeof *borrowed);
  *borrowed = *task;
  borrowed->box = *box;
  borrowed->areas = (struct ncx_areas){ 0 };
  find_areas (borrowed);
  return borrowed;
}

void
ncx_task_give_back (struct ncx_task *task, struct ncx_task *borrowed)
{
  if (borrowed == task)
    return;
  task->was_tiled |= borrowed->was_tiled;
  ncx_areas_release (&borrowed->areas);
  free (borrowed);
}

static void
release (struct ncx_task *task)
{
  ncx_binding_release (&task->binding);
  ncx_areas_release (&task->areas);
  free (task->patches);
  free (task->shifts);
  free (task);
}

/* Find at which trips TASK's stores start a cache line.  Go by the first store
   that walks along rows which are all aligned alike.  */

static void
find_grain (struct ncx_task *task)
{
  int inner = task->binding.nest->box_rank - 1;
  for (int k = 0; k < task->patch_count && !task->grain; k++)
    {
      const struct ncx_patch *patch = &task->patches[k];
      int64_t step = patch->slope[inner];
      bool fits = patch->write && step > 0 && CACHE_LINE % step == 0;
      for (int d = 0; d < inner; d++)
        fits &= patch->slope[d] % CACHE_LINE == 0;
      if (fits)
        {
          task->grain = CACHE_LINE / (int)step;
          task->phase = (int)((uint64_t)patch->start % CACHE_LINE / step);
        }
    }
}

/* Find TASK's patches and areas, reading its tables of row pointers if it
   MAY_READ.  False if an access is unbounded.  */

static bool
describe (struct ncx_task *task, bool may_read)
{
  struct ncx_scope scope = { .binding = &task->binding, .box = &task->box };
  struct ncx_progression progressions[NCX_MAX_AXES];
  if (may_read)
    ncx_progressions_find (&scope, progressions, task->work);
  for (int k = 0; k < task->binding.nest->accesses.count; k++)
    if (!add_access (task, &scope, k))
      return false;
  find_areas (task);
  /* The last errno can be told only from pieces that are contiguous.  */
  if (!(task->binding.nest->flags & NCX_NEST_SETS_ERRNO))
    find_grain (task);
  return true;
}

static struct ncx_task *
make (struct ncx_site *site, const struct ncx_binding *binding,
      ncx_kernel *kernel, int64_t work, const struct ncx_box *box,
      bool may_read)
{
  size_t size = binding->nest->arg_count * sizeof *binding->args;
  struct ncx_task *task = ncx_reallocate (NULL, 1, sizeof *task + size);
  *task = (struct ncx_task){ .site = site,
                             .binding = *binding,
                             .kernel = kernel,
                             .work = work,
                             .box = *box };
  task->binding.args = memcpy (task->args, binding->args, size);
  task->binding.forms = NULL;
  task->binding.has_current_tables = may_read;
  if (describe (task, may_read))
    task->run = ncx_run_begin (site, &task->binding, kernel, work);
  if (task->run)
    return task;
  release (task);
  return NULL;
}

struct ncx_task *
ncx_task_make (struct ncx_site *site, const struct ncx_binding *binding,
               ncx_kernel *kernel, int64_t work, const struct ncx_box *box)
{
  return make (site, binding, kernel, work, box, false);
}

struct ncx_task *
ncx_task_make_whole (struct ncx_site *site, const struct ncx_binding *binding,
                     ncx_kernel *kernel, int64_t work)
{
  return make (site, binding, kernel, work, &binding->box, true);
}

/* Run the trips before the first cache line's start separately, so that the
   rest is aligned.  Within the cache, vectors that straddle its lines cost a
   third more.  PIECE is changed in place: a copy of a box that has just been
   written would wait for all the stores of the last tile.  */

void
ncx_task_run_tile (const struct ncx_task *task, int thread,
                   struct ncx_piece *piece)
{
  int d = task->binding.nest->box_rank - 1;
  struct ncx_box *box = &piece->box;
  int64_t first = box->first[d];
  if (task->grain && box->end[d] - first >= LEAST_LINES * task->grain)
    box->first[d] += -(first + task->phase) & (task->grain - 1);
  ncx_run_tile (task->run, thread, piece);
  if (first == box->first[d])
    return;
  box->end[d] = box->first[d];
  box->first[d] = first;
  ncx_run_tile (task->run, thread, piece);
}

int64_t
ncx_task_work (const struct ncx_task *task, const struct ncx_box *box)
{
  return (int64_t)ncx_quotient ((ncx_wide)task->work * ncx_box_points (box),
                                task->binding.points);
}

void
ncx_task_finish (struct ncx_task *task, struct ncx_result *results)
{
  ncx_profile_count (task->site->line, NCX_COUNT_TILED, task->was_tiled);
  ncx_run_finish (task->run, NULL, results);
  release (task);
}

void
ncx_task_cancel (struct ncx_task *task)
{
  ncx_run_cancel (task->run);
  release (task);
}
