/* A stable radix sort of 32-bit items by 32-bit keys.  In each pass threads
   count the digits in a span of the items each, and then move their spans.  */

#include "graph/layout/plan.h"
#include "threads/pool.h"

enum
{
  DIGIT_BITS = 11
};

struct list
{
  uint32_t *items, *keys;
};

struct pass
{
  struct list to, from;
  size_t count;
  int spans, shift, bits;
  uint32_t *next; /* By span and digit: where the next such item goes.  */
};

static void
count_digits (void *data, int64_t span)
{
  const struct pass pass = *(const struct pass *)data;
  uint32_t *next = pass.next + (span << pass.bits);
  uint32_t mask = (1U << pass.bits) - 1;
  memset (next, 0, sizeof *next << pass.bits);
  for (size_t i = ncx_span_start (pass.count, pass.spans, span),
              end = ncx_span_start (pass.count, pass.spans, span + 1);
       i < end; i++)
    next[pass.from.keys[i] >> pass.shift & mask]++;
}

static void
move_items (void *data, int64_t span)
{
  const struct pass pass = *(const struct pass *)data;
  uint32_t *next = pass.next + (span << pass.bits);
  uint32_t mask = (1U << pass.bits) - 1;
  for (size_t i = ncx_span_start (pass.count, pass.spans, span),
              end = ncx_span_start (pass.count, pass.spans, span + 1);
       i < end; i++)
    {
      uint32_t at = next[pass.from.keys[i] >> pass.shift & mask]++;
      pass.to.items[at] = pass.from.items[i];
      pass.to.keys[at] = pass.from.keys[i];
    }
}

uint32_t
ncx_counts_accumulate (uint32_t *counts, int spans, size_t kinds)
{
  uint32_t before = 0;
  for (size_t kind = 0; kind < kinds; kind++)
    for (int span = 0; span < spans; span++)
      {
        uint32_t *count = &counts[span * kinds + kind];
        before += *count;
        *count = before - *count;
      }
  return before;
}

void
ncx_items_sort (struct ncx_arena *arena, uint32_t *items, uint32_t *keys,
                size_t count)
{
  uint32_t all = 0, *spare;
  bool is_sorted = true;
  for (size_t i = 0; i < count; i++)
    {
      all |= keys[i];
      is_sorted &= !i || keys[i - 1] <= keys[i];
    }
  if (is_sorted)
    return;
  int width = 32 - __builtin_clz (all);
  int passes = (width + DIGIT_BITS - 1) / DIGIT_BITS;
  struct pass pass = { .from = { items, keys },
                       .count = count,
                       .spans = ncx_spans_for (count),
                       .bits = (width + passes - 1) / passes };
  NCX_TAKE (arena, spare, 2 * count);
  NCX_TAKE (arena, pass.next, (size_t)pass.spans << pass.bits);
  pass.to = (struct list){ spare, spare + count };
  for (; pass.shift < width; pass.shift += pass.bits)
    {
      ncx_pool_for (pass.spans, count_digits, &pass);
      ncx_counts_accumulate (pass.next, pass.spans, (size_t)1 << pass.bits);
      ncx_pool_for (pass.spans, move_items, &pass);
      struct list sorted = pass.to;
      pass.to = pass.from;
      pass.from = sorted;
    }
  if (pass.from.items != items)
    memcpy (items, spare, count * sizeof *items);
  ncx_arena_give (arena, pass.next);
  ncx_arena_give (arena, spare);
}
