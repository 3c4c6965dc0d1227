/* Estimating a nest's traffic by sampling.

   Each access is weighed by the bytes that it touches, and gets its share of a
   fixed number of samples.  A sample is a point of the nest, and the home of a
   byte that the access touches there.  Any placement can then be tried on the
   samples, at a cost that depends neither on the sizes of the arrays nor on
   the number of ranks.

   For c[i][j] = a[i][j] + b[i][j], with a and b at home by rows and c by
   columns, dealing out i moves nothing: the homes of c follow the writes, and
   its old values are not needed.  Dealing out j moves most of a and b.  */

#include "mpi/plan/choice/traffic.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/scramble.h"
#include "mpi/plan/moves.h"
#include "mpi/plan/writes.h"

/* What the nest does with one array.  */
struct load
{
  const struct ncx_array *array;
  struct ncx_segment hull;
  int64_t touched, written; /* Summed over the accesses.  */
  bool needs_old_values;
};

struct sampler
{
  const struct ncx_plan *plan;
  struct ncx_binding *binding;
  struct load *loads;
  int load_count;
  uint64_t draws;
};

/* One access, with its array's entry in the sampler.  */
struct share
{
  const struct load *load;
  int64_t bytes;
};

static int64_t
footprint_bytes (struct ncx_binding *binding, const struct ncx_reach *reach)
{
  struct ncx_footprint footprint;
  ncx_wide total = 0;

  ncx_footprint_find (binding, reach->access, &binding->box, &footprint);
  for (int i = 0; i < footprint.count; i++)
    {
      int64_t bytes = footprint.spans[i].size;
      for (int d = 0; d < footprint.spans[i].rank; d++)
        bytes = ncx_saturate ((ncx_wide)bytes
                              * footprint.spans[i].repeat[d].count);
      total += bytes;
    }
  return ncx_min (total, ncx_segment_length (reach->addresses));
}

static struct load *
load_of (struct sampler *sampler, const struct ncx_array *array,
         struct ncx_segment addresses)
{
  for (int i = 0; i < sampler->load_count; i++)
    if (sampler->loads[i].array == array)
      return &sampler->loads[i];
  sampler->loads[sampler->load_count]
      = (struct load){ .array = array,
                       .hull = addresses,
                       .needs_old_values = ncx_writes_need_old_values (
                           sampler->plan, sampler->binding, array) };
  return &sampler->loads[sampler->load_count++];
}

/* Add REACH to the load of the first array that it meets.  */

static struct share
enter (struct sampler *sampler, const struct ncx_reach *reach)
{
  const struct ncx_array *array = ncx_reach_next (reach, NULL);

  if (!array || reach->indirect)
    return (struct share){ NULL, 0 };

  struct load *load = load_of (sampler, array, reach->addresses);
  int64_t bytes = footprint_bytes (sampler->binding, reach);
  load->hull.low = ncx_least (load->hull.low, reach->addresses.low);
  load->hull.high = ncx_most (load->hull.high, reach->addresses.high);
  load->touched += bytes;
  load->written += reach->write ? bytes : 0;
  return (struct share){ load, bytes };
}

/* The bytes that SHARE would move away from home.  The accesses of a stencil
   overlap, so together they weigh no more than their hull.  A write that is
   too small to move homes is fetched and sent back.  */

static int64_t
weigh (struct share share, bool write)
{
  const struct load *load = share.load;

  if (!load || share.bytes == 0)
    return 0;

  int64_t bytes = (ncx_wide)share.bytes
                  * ncx_least (load->touched, ncx_segment_length (load->hull))
                  / load->touched;
  if (!ncx_moves_follow (load->array,
                         ncx_array_offsets (load->array, load->hull),
                         load->written))
    return write ? 2 * bytes : bytes;
  return load->needs_old_values ? bytes : 0;
}

static int64_t
draw_below (struct sampler *sampler, int64_t end)
{
  return (int64_t)(ncx_scramble (++sampler->draws) % (uint64_t)end);
}

/* The home of some byte that REACH touches at POINT, or NCX_NONE.  */

static int
draw_home (struct sampler *sampler, const struct ncx_reach *reach,
           const struct ncx_box *point)
{
  struct ncx_footprint footprint;
  int64_t end;

  ncx_footprint_find (sampler->binding, reach->access, point, &footprint);
  if (footprint.count == 0)
    return NCX_NONE;

  const struct ncx_span *span
      = &footprint.spans[draw_below (sampler, footprint.count)];
  uintptr_t address = span->start + draw_below (sampler, span->size);
  for (int d = 0; d < span->rank; d++)
    address += span->repeat[d].stride
               * draw_below (sampler, span->repeat[d].count);

  const struct ncx_array *array = ncx_array_find (ncx_segment_meet (
      ncx_addresses (address, address + 1), reach->addresses));
  return array && ncx_reach_may_be_in (reach, array)
             ? ncx_grid_owner (&array->grid, address - array->base, &end)
             : NCX_NONE;
}

static struct ncx_traffic_sample
draw (struct sampler *sampler, const struct ncx_reach *reach)
{
  struct ncx_traffic_sample sample;
  struct ncx_box point;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      sample.counters[d] = draw_below (sampler, sampler->binding->box.end[d]);
      point.first[d] = sample.counters[d];
      point.end[d] = sample.counters[d] + 1;
    }
  sample.home = draw_home (sampler, reach, &point);
  return sample;
}

void
ncx_traffic_sample (struct ncx_traffic *traffic, const struct ncx_plan *plan,
                    struct ncx_binding *binding)
{
  const struct ncx_reach *reaches = plan->reaches;
  int count = plan->reach_count;
  struct sampler sampler
      = { plan, binding, ncx_allocate (count + 1, sizeof (struct load)), 0,
          0 };
  struct share *shares = ncx_allocate (count + 1, sizeof *shares);
  ncx_wide passed = 0;

  traffic->bytes = traffic->count = 0;
  for (int i = 0; i < count; i++)
    shares[i] = enter (&sampler, &reaches[i]);
  for (int i = 0; i < count; i++)
    traffic->bytes += weigh (shares[i], reaches[i].write);
  for (int i = 0; i < count && traffic->bytes > 0; i++)
    {
      passed += weigh (shares[i], reaches[i].write);
      while (traffic->count < passed * NCX_TRAFFIC_SAMPLES / traffic->bytes)
        traffic->samples[traffic->count++] = draw (&sampler, &reaches[i]);
    }
  free (sampler.loads);
  free (shares);
}

int64_t
ncx_traffic_under (const struct ncx_traffic *traffic,
                   const struct ncx_placement *placement)
{
  int away = 0;

  for (int i = 0; i < traffic->count; i++)
    {
      const struct ncx_traffic_sample *sample = &traffic->samples[i];
      away += sample->home != NCX_NONE
              && sample->home
                     != ncx_placement_rank (placement, sample->counters);
    }
  return (ncx_wide)traffic->bytes * away / NCX_TRAFFIC_SAMPLES;
}
