/* Sorting recorded trips into shapes.  Trips that take the same formula, with
   the same operands coinciding, share one, so a trip is stored as just its
   shape and its scalars.  Threads find shapes in a common hash table, without
   a lock.  */

#include "graph/layout/recorder.h"
#include "threads/pool.h"

enum
{
  MAX_COLUMNS = 1 << 13
};

/* The first reference of the trip that has the scalar of REF.  */

static inline size_t
find_first (struct ncx_open_trip *in, size_t ref, uint32_t stamp)
{
  for (uint32_t at = in->scalars[ref] * 0x9e3779b1U >> (32 - NCX_SEEN_BITS);;
       at = (at + 1) % (1 << NCX_SEEN_BITS))
    {
      uint32_t seen = in->seen[at] - stamp;
      if (__builtin_expect (seen >= NCX_MAX_WIDTH, true))
        {
          in->seen[at] = stamp + (uint32_t)ref;
          return ref;
        }
      if (in->scalars[seen] == in->scalars[ref])
        return seen;
    }
}

/* References that are one scalar must share a column, if any of them
   writes.  */

static void
find_repeats (struct ncx_open_trip *in)
{
  bool has_any = false;
  if (!(in->stamp += NCX_MAX_WIDTH))
    {
      memset (in->seen, 0, sizeof in->seen);
      in->stamp = NCX_MAX_WIDTH;
    }
  for (size_t ref = 0, width = in->width; ref < width; ref++)
    {
      size_t first = in->uses[ref] & NCX_OPERAND_OUTPUT
                         ? ref
                         : find_first (in, ref, in->stamp);
      in->same[ref] = (uint16_t)first;
      in->uses[first] |= in->uses[ref];
      has_any |= first != ref;
    }
  in->has_repeats = false;
  for (size_t ref = 0; has_any && ref < in->width; ref++)
    if (in->uses[in->same[ref]] & NCX_OPERAND_WRITE)
      in->has_repeats |= in->same[ref] != ref;
    else
      in->same[ref] = (uint16_t)ref;
}

static inline bool
has_shape (const struct ncx_open_trip *in, const struct ncx_shape *shape,
           int64_t code)
{
  if ((size_t)shape->width != in->width
      || shape->has_repeats != in->has_repeats
      || in->call->graph_loop->codes[shape->formula] != code)
    return false;
  uint32_t differences = 0;
  for (size_t k = 0; k < in->width; k++)
    differences |= shape->refs[k].column ^ in->columns[k];
  for (size_t k = 0; in->has_repeats && k < in->width; k++)
    differences |= shape->refs[k].same ^ in->same[k];
  return !differences;
}

/* The uses of a column that FIRST shares with a LATER reference.  It is a sum
   only if both are, one after the other.  */

static int
join_uses (int first, int later)
{
  int all = first | later;
  bool is_sum
      = first & later & NCX_OPERAND_SUM && !(all & NCX_OPERAND_INTERLEAVED);
  return (all & ~(NCX_OPERAND_SUM | NCX_OPERAND_DEFINED))
         | (is_sum ? NCX_OPERAND_SUM : 0) | (first & NCX_OPERAND_DEFINED);
}

static void
fill_ref (const struct ncx_open_trip *in, struct ncx_shape *shape, int k)
{
  const struct ncx_operand *operand
      = &ncx_graph_loop_operands (in->call->graph_loop)[in->operands[k]];
  struct ncx_reference *ref = &shape->refs[k];
  if (in->columns[k] >= MAX_COLUMNS)
    ncx_arena_fail (in->arena, NCX_FALLBACK_COSTLY, in->call->graph_loop->line,
                    operand->line);
  *ref = (struct ncx_reference){ .column = (uint16_t)in->columns[k],
                                 .operand = in->operands[k],
                                 .same
                                 = in->has_repeats ? in->same[k] : (uint16_t)k,
                                 .uses = (uint16_t)operand->uses,
                                 .scale
                                 = (uint8_t)__builtin_ctz (operand->size) };
  struct ncx_reference *first = &shape->refs[ref->same];
  if (first != ref)
    first->uses = (uint16_t)join_uses (first->uses, ref->uses);
}

static __attribute__ ((cold)) struct ncx_shape *
make_shape (const struct ncx_open_trip *in, int64_t code)
{
  struct ncx_shape *shape;
  NCX_TAKE (in->arena, shape, 1)->width = (int)in->width;
  shape->has_repeats = in->has_repeats;
  while (in->call->graph_loop->codes[shape->formula] != code)
    shape->formula++;
  NCX_TAKE (in->arena, shape->refs, in->width);
  for (int k = 0; k < shape->width; k++)
    fill_ref (in, shape, k);
  for (int k = 0; k < shape->width; k++)
    {
      shape->refs[k].uses = shape->refs[shape->refs[k].same].uses;
      shape->sum_count += !!(shape->refs[k].uses & NCX_OPERAND_SUM);
    }
  return shape;
}

/* Put the shape of IN into BUCKET, unless another thread fills that first.  */

static __attribute__ ((cold)) void
add_shape (const struct ncx_open_trip *in, int64_t code, int bucket)
{
  struct ncx_shape_table *table = in->shapes;
  struct ncx_shape *none = NULL;
  if (table->count >= NCX_MAX_SHAPES)
    ncx_arena_fail (in->arena, NCX_FALLBACK_COSTLY, in->call->graph_loop->line,
                    0);
  if (atomic_compare_exchange_strong (&table->buckets[bucket], &none,
                                      make_shape (in, code)))
    table->used[table->count++] = (uint16_t)bucket;
}

int
ncx_open_trip_find_shape (struct ncx_open_trip *in, int64_t code)
{
  struct ncx_shape *_Atomic *buckets = in->shapes->buckets;
  find_repeats (in);
  if (buckets[in->bucket] && has_shape (in, buckets[in->bucket], code))
    return in->bucket;
  uint32_t hash = (uint32_t)code;
  for (size_t k = 0; k < in->width; k++)
    hash = hash * 33 + in->columns[k];
  for (size_t k = 0; in->has_repeats && k < in->width; k++)
    hash = hash * 33 + in->same[k];
  for (size_t at = hash * 0x9e3779b1U >> 16;; at++)
    {
      in->bucket = (int)(at % NCX_SHAPE_BUCKETS);
      if (!buckets[in->bucket])
        add_shape (in, code, in->bucket);
      if (has_shape (in, buckets[in->bucket], code))
        return in->bucket;
    }
}

struct renumbering
{
  const struct ncx_graph_loop_call *call;
  const uint16_t *numbers;
};

static void
renumber_batch (void *data, int64_t number)
{
  const struct renumbering *in = data;
  uint16_t *shape_of = in->call->shape_of;
  for (int64_t trip = number * NCX_BATCH_TRIPS,
               end = ncx_call_batch_end (in->call, number);
       trip < end; trip++)
    shape_of[trip] = in->numbers[shape_of[trip]];
}

void
ncx_shape_table_close (struct ncx_arena *arena, struct ncx_shape_table *table,
                       struct ncx_graph_loop_call *call)
{
  call->shape_count = atomic_exchange (&table->count, 0);
  call->column_count = call->graph_loop->operand_count;
  NCX_TAKE (arena, call->shapes, call->shape_count + 1);
  for (int i = 0; i < call->shape_count; i++)
    {
      struct ncx_shape *shape
          = atomic_exchange (&table->buckets[table->used[i]], NULL);
      table->numbers[table->used[i]] = (uint16_t)i;
      call->shapes[i] = *shape;
      for (int k = 0; k < shape->width; k++)
        if (shape->refs[k].column >= call->column_count)
          call->column_count = shape->refs[k].column + 1;
      ncx_arena_give (arena, shape);
    }
  if (call->shape_count > 1)
    return ncx_pool_for (ncx_call_batch_count (call), renumber_batch,
                         &(struct renumbering){ call, table->numbers });
  ncx_arena_give (arena, call->shape_of);
  ncx_arena_give (arena, call->starts);
  call->shape_of = NULL;
  call->starts = NULL;
}
