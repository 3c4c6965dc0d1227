/* NCX_SORT=sample: each sorter sorts its part and offers evenly spaced samples
   of it.  Evenly spaced ones among all those cut every part into a slice for
   each sorter, which merges what it gets.

   Equal elements are told apart by where they are, so no distribution of keys
   is worse than another.  With S samples from each of P parts, a sorter gets
   at most about 1 + P / S shares.  */

#include "sort/serial.h"
#include "sort/sorters.h"

enum
{
  /* S / P, unless the samples would then outweigh that fraction of a part.  */
  OVERSAMPLING = 256,
  PART_PER_SAMPLES = 16
};

/* What follows the element in a sample.  */
struct sample_origin
{
  int64_t part, position;
};

struct sampling
{
  const struct ncx_sorters *sorters;
  struct ncx_order order; /* Of the samples.  */
  int64_t per_part;
  char *samples, *spare;
};

static int64_t
samples_per_part (const struct ncx_sorters *sorters)
{
  int64_t parts = sorters->count, share = sorters->total / parts;
  int64_t count = share / parts / PART_PER_SAMPLES;

  count = count < parts ? parts : count;
  count = count > parts * OVERSAMPLING ? parts * OVERSAMPLING : count;
  return count < share ? count : share;
}

static void
take_samples (const struct sampling *sampling, const struct ncx_part *part)
{
  size_t size = sampling->sorters->order.size;

  for (int64_t k = 0; k < sampling->per_part; k++)
    {
      char *sample
          = sampling->samples
            + (part->id * sampling->per_part + k) * sampling->order.size;
      struct sample_origin origin
          = { part->id, ncx_even_start (part->count, sampling->per_part, k) };
      memset (sample, 0, sampling->order.size);
      memcpy (mempcpy (sample, part->data + origin.position * size, size),
              &origin, sizeof origin);
    }
}

static void
sort_samples (void *data, int64_t k)
{
  const struct sampling *sampling = data;

  if (k == 0)
    ncx_serial_sort (&sampling->order, sampling->samples, sampling->spare,
                     sampling->per_part * sampling->sorters->count, false);
}

/* The first position of PART, from LOW on, that does not go before SAMPLE.  */

static int64_t
find_cut (const struct ncx_order *order, const struct ncx_part *part,
          int64_t low, const char *sample)
{
  struct sample_origin origin;

  memcpy (&origin, sample + order->size, sizeof origin);
  for (int64_t high = part->count; low < high;)
    {
      int64_t middle = low + (high - low) / 2;
      const char *element = part->data + middle * order->size;
      bool is_earlier = part->id == origin.part ? middle < origin.position
                                                : part->id < origin.part;
      if (is_earlier ? !ncx_order_inverts (order, element, sample)
                     : ncx_order_inverts (order, sample, element))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
cut_part (void *data, int64_t k)
{
  const struct sampling *sampling = data;
  const struct ncx_sorters *sorters = sampling->sorters;
  const struct ncx_part *part = &sorters->parts[k];
  size_t stride = sampling->per_part * sampling->order.size;

  for (int to = 1; to < sorters->count; to++)
    part->slices[to].low = part->slices[to - 1].high
        = find_cut (&sorters->order, part, part->slices[to - 1].low,
                    sampling->samples + to * stride);
  part->slices[sorters->count - 1].high = part->count;
}

void
ncx_sort_by_sample (struct ncx_sorters *sorters)
{
  struct sampling sampling = { .sorters = sorters,
                               .order = sorters->order,
                               .per_part = samples_per_part (sorters) };
  size_t alignment = ncx_order_alignment (sorters->order.size);
  int64_t count = sampling.per_part * sorters->count;

  sampling.order.size += alignment > sizeof (struct sample_origin)
                             ? alignment
                             : sizeof (struct sample_origin);
  sampling.samples
      = ncx_sorters_table (sorters, 2 * count, sampling.order.size);
  sampling.spare = sampling.samples + count * sampling.order.size;

  ncx_sorters_sort_parts (sorters);
  for (int k = 0; k < sorters->part_count; k++)
    take_samples (&sampling, &sorters->parts[k]);
  sorters->medium->gather (sorters, sampling.samples,
                           sampling.per_part * sampling.order.size);
  sorters->medium->each (sorters, sort_samples, &sampling);
  sorters->medium->each (sorters, cut_part, &sampling);
  sorters->medium->exchange (sorters);
  ncx_sorters_merge_parts (sorters);
}
