/* Collecting the results and times of a nest's workers.

   Each worker that the caller reads costs it a miss in the cache, so it reads
   only a few.  Times come from a sample.  Scalar results are merged up a tree,
   and each thread merges one range of a large array.  */

#include "threads/join.h"

#include "core/environment.h"
#include "core/range.h"
#include "threads/pool.h"

enum
{
  SAMPLE = 8,
  FAN_IN = 16, /* Merging so many takes about as long as a launch.  */
  LEAST_SHARED_BYTES = 64 << 10
};

/* The caller always comes, so only the others stand for those left out.  A
   profile reads them all.  */

struct ncx_call_times
ncx_workers_time (struct ncx_worker *const *workers, int count, int64_t points)
{
  int sample = ncx_settings.profile || count < SAMPLE ? count : SAMPLE;
  struct ncx_call_times times = { 0, INT64_MAX };
  for (int k = 0; k < sample; k++)
    {
      struct ncx_worker *worker = workers[k];
      if (!worker || !worker->points)
        continue;
      times.fastest = ncx_min (times.fastest, (ncx_wide)worker->busy * points
                                                  / worker->points);
      times.busy
          += k ? worker->busy * (count - 1) / (sample - 1) : worker->busy;
      worker->busy = worker->points = 0;
    }
  return times;
}

struct join
{
  struct ncx_worker *const *workers;
  int count, owners;
  int64_t span; /* The first worker of each so many has their results.  */
};

/* The first worker of the span that begins at FIRST, or NULL.  */

static struct ncx_worker *
leader (const struct join *join, int64_t first)
{
  for (int64_t k = first; k < first + join->span && k < join->count; k++)
    if (join->workers[k])
      return join->workers[k];
  return NULL;
}

/* Merge the scalars of the spans of one GROUP into the first of them.  */

static void
merge_spans (void *data, int64_t group)
{
  const struct join *join = data;
  struct ncx_worker *into = NULL;
  for (int64_t k = group * FAN_IN; k < (group + 1) * FAN_IN; k++)
    {
      struct ncx_worker *worker = leader (join, k * join->span);
      if (!worker)
        continue;
      ncx_worker_flush (worker);
      if (into)
        ncx_partial_merge_scalars (into->layout, into->partial,
                                   worker->partial);
      else
        into = worker;
    }
}

static void
merge_elements (void *data, int64_t owner)
{
  const struct join *join = data;
  const struct ncx_worker *into = join->workers[0];
  for (int k = 1; k < join->count; k++)
    if (join->workers[k])
      ncx_partial_merge_elements (into->layout, into->partial,
                                  join->workers[k]->partial, (int)owner,
                                  join->owners);
}

void
ncx_workers_merge (struct ncx_worker *const *workers, int count,
                   bool may_share)
{
  const struct ncx_layout *layout = workers[0]->layout;
  const struct ncx_nest *nest = layout->nest;
  if (!nest->results.count && !nest->groups.count && !nest->term_buffer_count
      && !(nest->flags & NCX_NEST_SETS_ERRNO))
    return;

  struct join join = { workers, count, 1, 1 };
  do
    {
      int64_t groups = (count - 1) / (join.span * FAN_IN) + 1;
      if (may_share)
        ncx_pool_for (groups, merge_spans, &join);
      else
        for (int64_t group = 0; group < groups; group++)
          merge_spans (&join, group);
      join.span *= FAN_IN;
    }
  while (join.span < count);

  if (may_share && layout->size >= LEAST_SHARED_BYTES)
    join.owners = count;
  if (nest->groups.count)
    ncx_pool_for (join.owners, merge_elements, &join);
}
