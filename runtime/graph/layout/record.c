/* Recording a step: running the inspector kernel of each call, which reports
   the address of every operand of every trip.  An address becomes the number
   of a scalar.  Trips that take the same formula, with the same operands
   coinciding, share a shape, so a trip is stored as just its shape and those
   numbers.  */

#include <string.h>

#include "graph/layout/graph.h"

enum
{
  SHEET_BUCKETS = 1 << 15,
  MAX_SHEETS = SHEET_BUCKETS / 4 * 3,
  NEAR_SHEETS = 1 << 11,
  SHAPE_BUCKETS = 1 << 13,
  MAX_SHAPES = SHAPE_BUCKETS / 2,
  SEEN_BITS = 12,
  MAX_COLUMNS = 1 << 13,
  SAMPLE = 4096 /* Trips after which the room for all is estimated.  */
};

/* What a reference is for.  */
enum purpose
{
  READING,
  WRITING,
  WIRING,
  PURPOSES
};

/* A sheet that was met lately, and its pages that are fit for a purpose.  */
struct near_sheet
{
  uintptr_t number;
  uint64_t pages;
  uint64_t *wired;
  uint32_t first;
};

/* The state of one operand.  */
struct cursor
{
  uintptr_t low, high;
  uintptr_t misaligned; /* The bits that an address must not have.  */
  struct near_sheet *data, *wiring;
  int uses, scale, line;
};

struct recorder
{
  struct ncx_batch batch; /* First, for the entry points.  */
  struct ncx_graph *graph;
  struct ncx_graph_loop_call *call;
  struct cursor *cursors;
  size_t room; /* In the call's scalars.  */
  uint32_t trip;

  /* The present trip.  SAME is as in struct ncx_reference, if it
     HAS_REPEATS.  */
  size_t width;
  uint32_t *scalars;
  uint32_t columns[NCX_MAX_WIDTH];
  uint16_t same[NCX_MAX_WIDTH];
  bool has_repeats;
  uint32_t stamp,
      seen[1 << SEEN_BITS]; /* By a scalar's hash: a trip's stamp. */

  uint16_t shapes[SHAPE_BUCKETS]; /* One more than their numbers.  */
  struct ncx_sheet *sheets[SHEET_BUCKETS];
  struct near_sheet near[PURPOSES][NCX_SCALES][NEAR_SHEETS];
};

static _Noreturn void
fail (const struct recorder *in, enum ncx_fallback why, int line)
{
  ncx_arena_fail (in->graph->arena, why, in->call->graph_loop->line, line);
}

static struct ncx_sheet *
add_sheet (struct recorder *in, uintptr_t base, int scale, bool is_wiring)
{
  struct ncx_graph *graph = in->graph;
  struct ncx_sheet *sheet;
  if (graph->sheet_count == MAX_SHEETS)
    fail (in, NCX_FALLBACK_MEMORY, 0);
  *NCX_TAKE (graph->arena, sheet, 1)
      = (struct ncx_sheet){ .base = base, .scale = scale };
  NCX_RESERVE (graph->arena, graph->sheets, graph->sheet_count + 1);
  graph->sheets[graph->sheet_count++] = sheet;
  if (is_wiring)
    {
      NCX_TAKE (graph->arena, sheet->wired, NCX_SHEET_SCALARS / 64);
      return sheet;
    }
  uint32_t number = graph->scalar_count >> NCX_SHEET_BITS;
  NCX_RESERVE (graph->arena, graph->numbered, number + 1);
  graph->numbered[number] = sheet;
  sheet->first = graph->scalar_count;
  graph->scalar_count += NCX_SHEET_SCALARS;
  return sheet;
}

static struct ncx_sheet *
find_sheet (struct recorder *in, uintptr_t address, int scale, bool is_wiring)
{
  uintptr_t number = address >> (NCX_SHEET_BITS + scale);
  uintptr_t base = number << (NCX_SHEET_BITS + scale);
  for (size_t at = 2 * number + is_wiring;; at += 2 * 1021 + 1)
    {
      struct ncx_sheet **bucket = &in->sheets[at % SHEET_BUCKETS];
      struct ncx_sheet *sheet = *bucket;
      if (!sheet)
        return *bucket = add_sheet (in, base, scale, is_wiring);
      if (sheet->base == base && sheet->scale == scale
          && !sheet->wired == !is_wiring)
        return sheet;
    }
}

static inline uintptr_t
page_of (const struct cursor *cursor, uintptr_t address)
{
  return (address & ((NCX_SHEET_SCALARS << cursor->scale) - 1))
         / NCX_SHEET_PAGE;
}

/* The inspector takes all arms of some branches, so an address may be one
   that the program would never touch.  */

static __attribute__ ((cold, noinline)) void
bring_near (struct recorder *in, const struct cursor *cursor,
            struct near_sheet *near, uintptr_t address, bool is_wiring)
{
  if (address & cursor->misaligned || in->width == NCX_MAX_WIDTH)
    fail (in, NCX_FALLBACK_COSTLY, cursor->line);
  struct ncx_sheet *sheet = find_sheet (in, address, cursor->scale, is_wiring);
  bool writes = cursor->uses & NCX_OPERAND_WRITE;
  uint64_t page = UINT64_C (1) << page_of (cursor, address);
  if (!(sheet->pages[writes] & page)
      && !ncx_storage_is_accessible (address, 1, writes))
    fail (in, NCX_FALLBACK_UNBOUNDED, cursor->line);
  sheet->pages[0] |= page;
  sheet->pages[writes] |= page;
  *near = (struct near_sheet){ address >> cursor->scale >> NCX_SHEET_BITS,
                               sheet->pages[writes], sheet->wired,
                               sheet->first };
}

static inline void
widen (struct cursor *cursor, uintptr_t address)
{
  cursor->low = address < cursor->low ? address : cursor->low;
  cursor->high = address > cursor->high ? address : cursor->high;
}

/* Where in TABLE the sheet of ADDRESS would be.  */

static inline struct near_sheet *
entry_for (const struct cursor *cursor, struct near_sheet *table,
           uintptr_t address)
{
  return &table[(address >> cursor->scale >> NCX_SHEET_BITS) % NEAR_SHEETS];
}

static inline bool
is_near (const struct cursor *cursor, const struct near_sheet *near,
         uintptr_t address)
{
  return near->number == address >> cursor->scale >> NCX_SHEET_BITS
         && near->pages >> page_of (cursor, address) & 1
         && !(address & cursor->misaligned);
}

static inline void
add_ref (struct recorder *in, struct cursor *cursor,
         const struct near_sheet *near, int64_t column, uintptr_t address)
{
  size_t width = in->width++;
  widen (cursor, address);
  in->scalars[width]
      = near->first + (address >> cursor->scale) % NCX_SHEET_SCALARS;
  in->columns[width] = (uint32_t)column;
}

/* The rare cases are kept out of line, so that the usual ones need no frame.
 */

static __attribute__ ((noinline)) void
add_far_ref (struct recorder *in, struct cursor *cursor, int64_t column,
             uintptr_t address)
{
  struct near_sheet *near = entry_for (cursor, cursor->data, address);
  bring_near (in, cursor, near, address, false);
  add_ref (in, cursor, near, column, address);
}

void
ncx_graph_loop_note (struct ncx_batch *batch, int operand, int64_t column,
                     const void *address)
{
  struct recorder *in = (struct recorder *)batch;
  struct cursor *cursor = &in->cursors[operand];
  uintptr_t at = (uintptr_t)address;
  const struct near_sheet *near = entry_for (cursor, cursor->data, at);
  if (is_near (cursor, near, at) && in->width != NCX_MAX_WIDTH)
    add_ref (in, cursor, near, column, at);
  else
    add_far_ref (in, cursor, column, at);
}

static inline void
add_wiring (struct cursor *cursor, const struct near_sheet *near,
            uintptr_t address)
{
  widen (cursor, address);
  ncx_bits_add (near->wired, (address >> cursor->scale) % NCX_SHEET_SCALARS);
}

static __attribute__ ((noinline)) void
add_far_wiring (struct recorder *in, struct cursor *cursor, uintptr_t address)
{
  struct near_sheet *near = entry_for (cursor, cursor->wiring, address);
  bring_near (in, cursor, near, address, true);
  add_wiring (cursor, near, address);
}

void
ncx_graph_loop_note_wiring (struct ncx_batch *batch, int operand,
                            const void *address)
{
  struct recorder *in = (struct recorder *)batch;
  struct cursor *cursor = &in->cursors[operand];
  uintptr_t at = (uintptr_t)address;
  const struct near_sheet *near = entry_for (cursor, cursor->wiring, at);
  if (is_near (cursor, near, at))
    add_wiring (cursor, near, at);
  else
    add_far_wiring (in, cursor, at);
}

void
ncx_graph_loop_note_fixed (struct ncx_batch *batch, int operand,
                           const void *address)
{
  widen (&((struct recorder *)batch)->cursors[operand], (uintptr_t)address);
}

static int
operand_of (const struct recorder *in, size_t ref)
{
  return (int)(in->columns[ref] % in->call->graph_loop->operand_count);
}

/* References that are one scalar must share a column, if any of them
   writes.  */

static void
join_repeats (struct recorder *in, size_t ref)
{
  size_t first = ref;
  int uses = 0;
  for (size_t k = ref + 1; k-- > 0;)
    if (in->scalars[k] == in->scalars[ref])
      {
        first = k;
        uses |= in->cursors[operand_of (in, k)].uses;
      }
  if (first == ref || !(uses & NCX_OPERAND_WRITE))
    return;
  for (size_t k = 0; !in->has_repeats && k < in->width; k++)
    in->same[k] = (uint16_t)k;
  in->has_repeats = true;
  for (size_t k = first; k <= ref; k++)
    if (in->scalars[k] == in->scalars[ref])
      in->same[k] = (uint16_t)first;
}

static void
find_repeats (struct recorder *in)
{
  const uint32_t *scalars = in->scalars, stamp = ++in->stamp;
  in->has_repeats = false;
  for (size_t ref = 0, width = in->width; ref < width; ref++)
    {
      uint32_t *seen
          = &in->seen[scalars[ref] * 0x9e3779b1U >> (32 - SEEN_BITS)];
      if (__builtin_expect (*seen == stamp, false))
        join_repeats (in, ref);
      *seen = stamp;
    }
}

static inline bool
has_shape (const struct recorder *in, const struct ncx_shape *shape,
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

/* A shared column is a sum only if all of its references are.  */

static void
fill_ref (const struct recorder *in, struct ncx_shape *shape, int k)
{
  const struct cursor *cursor = &in->cursors[operand_of (in, k)];
  struct ncx_reference *ref = &shape->refs[k];
  int64_t round_end = (int64_t)in->columns[k] - operand_of (in, k)
                      + in->call->graph_loop->operand_count;
  if (round_end > MAX_COLUMNS)
    fail (in, NCX_FALLBACK_COSTLY, cursor->line);
  *ref = (struct ncx_reference){ .column = (uint16_t)in->columns[k],
                                 .operand = (uint16_t)operand_of (in, k),
                                 .same
                                 = in->has_repeats ? in->same[k] : (uint16_t)k,
                                 .uses = (uint8_t)cursor->uses,
                                 .scale = (uint8_t)cursor->scale };
  struct ncx_reference *first = &shape->refs[ref->same];
  first->uses = ((first->uses | ref->uses) & ~NCX_OPERAND_SUM)
                | (first->uses & ref->uses);
  shape->sum_count += !!(ref->uses & NCX_OPERAND_SUM);
  if (round_end > in->call->column_count)
    in->call->column_count = (int)round_end;
}

static __attribute__ ((cold)) void
add_shape (struct recorder *in, int64_t code)
{
  struct ncx_graph_loop_call *call = in->call;
  if (call->shape_count == MAX_SHAPES)
    fail (in, NCX_FALLBACK_COSTLY, 0);
  NCX_RESERVE (in->graph->arena, call->shapes, call->shape_count + 1);
  struct ncx_shape *shape = &call->shapes[call->shape_count++];
  shape->width = (int)in->width;
  shape->has_repeats = in->has_repeats;
  while (call->graph_loop->codes[shape->formula] != code)
    shape->formula++;
  NCX_TAKE (in->graph->arena, shape->refs, in->width);
  for (int k = 0; k < shape->width; k++)
    fill_ref (in, shape, k);
}

static int
find_shape (struct recorder *in, int64_t code)
{
  uint32_t hash = (uint32_t)code;
  for (size_t k = 0; k < in->width; k++)
    hash = hash * 33 + in->columns[k];
  for (size_t k = 0; in->has_repeats && k < in->width; k++)
    hash = hash * 33 + in->same[k];
  for (size_t at = hash * 0x9e3779b1U >> 16;; at++)
    {
      uint16_t *bucket = &in->shapes[at % SHAPE_BUCKETS];
      if (!*bucket)
        {
          add_shape (in, code);
          *bucket = (uint16_t)in->call->shape_count;
        }
      if (has_shape (in, &in->call->shapes[*bucket - 1], code))
        return *bucket - 1;
    }
}

/* Until now every trip had the first shape.  */

static void
begin_shapes (struct recorder *in)
{
  struct ncx_graph_loop_call *call = in->call;
  NCX_TAKE (in->graph->arena, call->shape_of, call->count);
  NCX_TAKE (in->graph->arena, call->starts, call->count);
  for (uint32_t trip = 0; trip < in->trip; trip++)
    call->starts[trip] = trip * call->shapes->width;
}

/* Room for the rest of the trips, if they are like those so far.  */

static void
make_room (struct recorder *in)
{
  struct ncx_graph_loop_call *call = in->call;
  size_t used = call->scalar_count;
  size_t expected
      = in->trip < SAMPLE ? 2 * used : used * call->count / in->trip;
  in->room = expected + (call->shape_of ? expected / 2 : 0)
             + (size_t)2 * NCX_MAX_WIDTH;
  if (in->room > UINT32_MAX)
    fail (in, NCX_FALLBACK_MEMORY, 0);
  uint32_t *old = call->scalars;
  NCX_TAKE_ROOM (in->graph->arena, call->scalars, in->room, expected);
  if (old)
    memcpy (call->scalars, old, used * sizeof *old);
  ncx_arena_give (in->graph->arena, old);
  in->scalars = call->scalars + used;
}

void
ncx_graph_loop_end_trip (struct ncx_batch *batch, int64_t code)
{
  struct recorder *in = (struct recorder *)batch;
  struct ncx_graph_loop_call *call = in->call;
  find_repeats (in);
  int shape = call->shape_count == 1 && has_shape (in, call->shapes, code)
                  ? 0
                  : find_shape (in, code);
  if (shape && !call->shape_of)
    begin_shapes (in);
  if (call->shape_of)
    {
      call->shape_of[in->trip] = (uint16_t)shape;
      call->starts[in->trip] = (uint32_t)call->scalar_count;
    }
  call->scalar_count += in->width;
  in->scalars += in->width;
  in->width = 0;
  in->trip++;
  if (call->scalar_count + NCX_MAX_WIDTH > in->room)
    make_room (in);
}

static struct cursor
begin_operand (struct recorder *in, const struct ncx_operand *operand)
{
  int scale = __builtin_ctz (operand->size) % NCX_SCALES;
  bool writes = operand->uses & NCX_OPERAND_WRITE;
  return (struct cursor){ .low = UINTPTR_MAX,
                          .misaligned = operand->size - 1,
                          .data = in->near[writes ? WRITING : READING][scale],
                          .wiring = in->near[WIRING][scale],
                          .uses = operand->uses,
                          .scale = scale,
                          .line = operand->line };
}

static void
begin_call (struct recorder *in, struct ncx_graph_loop_call *call)
{
  const struct ncx_operand *operands
      = ncx_graph_loop_operands (call->graph_loop);
  in->call = call;
  in->trip = 0;
  in->batch = (struct ncx_batch){ .end = call->count };
  memset (in->shapes, 0, sizeof in->shapes);
  NCX_TAKE (in->graph->arena, in->cursors, call->graph_loop->operand_count);
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    in->cursors[i] = begin_operand (in, &operands[i]);
  call->column_count = call->graph_loop->operand_count;
  make_room (in);
}

static void
end_call (struct recorder *in)
{
  struct ncx_graph_loop_call *call = in->call;
  const struct ncx_operand *operands
      = ncx_graph_loop_operands (call->graph_loop);
  if (in->trip != call->count)
    fail (in, NCX_FALLBACK_GUARD, 0);
  NCX_TAKE (in->graph->arena, call->spans, call->graph_loop->operand_count);
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    if (in->cursors[i].low <= in->cursors[i].high)
      call->spans[i].hull
          = (struct ncx_extent){ in->cursors[i].low,
                                 in->cursors[i].high + operands[i].size };
  in->graph->reference_count += (int64_t)call->scalar_count;
  ncx_arena_give (in->graph->arena, in->cursors);
}

void
ncx_graph_record (struct ncx_graph *graph)
{
  struct recorder *in;
  NCX_TAKE (graph->arena, in, 1)->graph = graph;
  for (int i = 0; i < graph->call_count; i++)
    {
      struct ncx_graph_loop_call *call = &graph->calls[i];
      begin_call (in, call);
      call->kernels[0](call->keys, &in->batch);
      end_call (in);
    }
  ncx_arena_give (graph->arena, in);
}
