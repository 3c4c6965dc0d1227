/* Telling a triangle from a box with ragged edges.

   The compiler calls a nest uneven if any inner loop's length varies.  Dealing
   it out in small chunks then balances it, but multiplies its halos.  Often
   the lengths hardly vary: a red-black sweep starts at 1 or 2, and a tile ends
   at MIN (i + 32, n).  So the loops' lengths are found at some points of the
   outermost one, and summed by quarters.  */

#include "mpi/plan/choice/balance.h"

#include "footprint/walk.h"
#include "mpi/plan/reach.h"

enum
{
  QUARTERS = 4,
  SAMPLES = 4, /* In each.  */
  /* The heaviest quarter may exceed the mean by this fraction.  */
  TOLERANCE = 4
};

struct sample
{
  uint64_t loops;
  ncx_wide points;
};

static bool
count_points (void *data, const struct ncx_interval *values)
{
  struct sample *sample = data;
  ncx_wide points = 1;

  for (uint64_t loops = sample->loops; loops; loops &= loops - 1)
    {
      struct ncx_interval counters = values[ncx_axis_first (loops)];
      points = ncx_saturate (
          points * ncx_saturate ((ncx_wide)counters.high - counters.low + 1));
    }
  sample->points += points;
  return true;
}

/* About how many accesses the outermost loop's trip COUNTER makes.  */

static ncx_wide
weigh_trip (struct ncx_binding *binding, int64_t counter)
{
  struct ncx_box box = binding->box;
  struct sample sample = { 0 };

  box.first[0] = counter;
  box.end[0] = counter + 1;
  for (int access = 0; access < binding->nest->accesses.count; access++)
    {
      uint64_t domain = binding->forms->accesses[access].domain;
      sample.loops = domain & binding->forms->loops;
      ncx_walk_run (&(struct ncx_walk){ .binding = binding,
                                        .box = &box,
                                        .axes = domain,
                                        .visit = count_points,
                                        .data = &sample });
    }
  return sample.points;
}

/* Do the inner loops' bounds vary, and with the counters alone?  Otherwise
   what makes the nest uneven cannot be seen from here.  */

static bool
has_plain_cause (struct ncx_binding *binding)
{
  const struct ncx_forms *forms = ncx_binding_forms (binding);
  uint64_t bounds = 0;

  for (uint64_t loops = forms->loops; loops; loops &= loops - 1)
    {
      int loop = ncx_axis_first (loops);
      bounds |= forms->axes[loop].needs & ~ncx_axis_bit (loop);
    }
  return forms->valid && bounds && !(bounds & (forms->loads | forms->guesses));
}

bool
ncx_balance_is_skewed (struct ncx_binding *binding)
{
  ncx_wide total = 0, heaviest = 0;

  /* The rows of a sparse matrix mostly need their neighbours' data.  */
  if (!(binding->nest->flags & NCX_NEST_UNEVEN)
      || binding->nest->flags & NCX_NEST_WAVEFRONT
      || (ncx_reach_has_tables (binding->nest)
          && !ncx_reach_has_pointers (binding->nest)))
    return false;
  if (!has_plain_cause (binding))
    return true;
  for (int quarter = 0; quarter < QUARTERS; quarter++)
    {
      ncx_wide weight = 0;
      for (int k = quarter * SAMPLES; k < (quarter + 1) * SAMPLES; k++)
        weight += weigh_trip (binding, (ncx_wide)binding->box.end[0] * k
                                           / QUARTERS / SAMPLES);
      total += weight;
      heaviest = ncx_max (heaviest, weight);
    }
  return heaviest * QUARTERS > total + total / TOLERANCE;
}
