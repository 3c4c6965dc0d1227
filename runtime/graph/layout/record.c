/* Recording a step: running the inspector kernel of each call, which reports
   the address of every operand of every trip.  An address becomes the number
   of a scalar.  Threads take the trips in batches, and share only the tables
   of sheets and of shapes, which they seldom add to.  */

#include <string.h>

#include "graph/layout/recorder.h"
#include "threads/pool.h"

enum
{
  SHEET_BUCKETS = 1 << 15,
  MAX_SHEETS = SHEET_BUCKETS / 4 * 3,
  NEAR_SHEETS = 1 << 11,
  /* Scalars in a thread's first slab for a call, and in one that all but fills
     a huge page.  */
  FIRST_SLAB = 2 * NCX_MAX_WIDTH,
  FULL_SLAB = (1 << 19) - NCX_MAX_WIDTH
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
  uint64_t *word, bits; /* Of a sheet's wiring, and what is yet to be set.  */
  int operand, uses, scale, line;
};

/* What all threads share.  */
struct recording
{
  struct ncx_graph_loop_call *call;
  struct recorder **recorders; /* By worker; NULL until it has had a batch.  */
  struct ncx_shape_table shapes;
  struct ncx_sheet *_Atomic sheets[SHEET_BUCKETS];
  atomic_uint sheet_count, numbered_count;
};

struct recorder
{
  struct ncx_batch batch; /* First, for the entry points.  */
  struct recording *all;
  struct cursor *cursors; /* NULL until it has had a batch of the call.  */
  uint32_t number;        /* Of the open trip.  */
  struct ncx_recorded_batch recorded;
  size_t slab_size;
  uint32_t *slab_end;
  struct ncx_open_trip trip;
  struct near_sheet near[PURPOSES][NCX_SCALES][NEAR_SHEETS];
};

static _Noreturn void
fail (const struct recorder *in, enum ncx_fallback why, int line)
{
  ncx_arena_fail (in->trip.arena, why, in->trip.call->graph_loop->line, line);
}

/* One that another thread turns out to have added too leaves a gap in the
   numbers, which areas.c closes.  */

static struct ncx_sheet *
make_sheet (struct recorder *in, uintptr_t base, int scale, bool is_wiring)
{
  struct ncx_sheet *sheet;
  if (in->all->sheet_count++ >= MAX_SHEETS)
    fail (in, NCX_FALLBACK_MEMORY, 0);
  *NCX_TAKE (in->trip.arena, sheet, 1)
      = (struct ncx_sheet){ .base = base, .scale = scale };
  if (is_wiring)
    NCX_TAKE (in->trip.arena, sheet->wired, NCX_SHEET_SCALARS / 64);
  else
    sheet->first = in->all->numbered_count++ << NCX_SHEET_BITS;
  return sheet;
}

static struct ncx_sheet *
find_sheet (struct recorder *in, uintptr_t address, int scale, bool is_wiring)
{
  uintptr_t number = address >> (NCX_SHEET_BITS + scale);
  uintptr_t base = number << (NCX_SHEET_BITS + scale);
  for (size_t at = 2 * number + is_wiring;; at += 2 * 1021 + 1)
    {
      struct ncx_sheet *_Atomic *bucket = &in->all->sheets[at % SHEET_BUCKETS];
      struct ncx_sheet *sheet = *bucket;
      if (!sheet)
        atomic_compare_exchange_strong (
            bucket, &sheet, make_sheet (in, base, scale, is_wiring));
      sheet = *bucket;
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
  if (address & cursor->misaligned)
    fail (in, NCX_FALLBACK_COSTLY, cursor->line);
  struct ncx_sheet *sheet = find_sheet (in, address, cursor->scale, is_wiring);
  bool writes = cursor->uses & NCX_OPERAND_WRITE;
  uint64_t page = UINT64_C (1) << page_of (cursor, address);
  if (!(__atomic_load_n (&sheet->pages[writes], __ATOMIC_RELAXED) & page)
      && !ncx_storage_is_accessible (address, 1, writes))
    fail (in, NCX_FALLBACK_UNBOUNDED, cursor->line);
  __atomic_fetch_or (&sheet->pages[0], page, __ATOMIC_RELAXED);
  uint64_t pages
      = __atomic_or_fetch (&sheet->pages[writes], page, __ATOMIC_RELAXED);
  *near = (struct near_sheet){ address >> cursor->scale >> NCX_SHEET_BITS,
                               pages, sheet->wired, sheet->first };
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
  size_t width = in->trip.width++;
  widen (cursor, address);
  in->trip.scalars[width]
      = near->first + (address >> cursor->scale) % NCX_SHEET_SCALARS;
  in->trip.columns[width] = (uint32_t)column;
  in->trip.uses[width] = (uint16_t)cursor->uses;
  in->trip.operands[width] = (uint16_t)cursor->operand;
}

/* The rare cases are kept out of line, so that the usual ones need no frame.
 */

static __attribute__ ((noinline)) void
add_far_ref (struct recorder *in, struct cursor *cursor, int64_t column,
             uintptr_t address)
{
  struct near_sheet *near = entry_for (cursor, cursor->data, address);
  if (in->trip.width == NCX_MAX_WIDTH)
    fail (in, NCX_FALLBACK_COSTLY, cursor->line);
  if (cursor->uses & NCX_OPERAND_OUTPUT)
    {
      in->trip.scalars[in->trip.width] = 0;
      in->trip.operands[in->trip.width] = (uint16_t)cursor->operand;
      in->trip.uses[in->trip.width] = (uint16_t)cursor->uses;
      in->trip.columns[in->trip.width++] = (uint32_t)column;
      return;
    }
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
  if (is_near (cursor, near, at) && in->trip.width != NCX_MAX_WIDTH)
    add_ref (in, cursor, near, column, at);
  else
    add_far_ref (in, cursor, column, at);
}

static inline void
flush_wiring (struct cursor *cursor)
{
  if (cursor->bits
      && cursor->bits & ~__atomic_load_n (cursor->word, __ATOMIC_RELAXED))
    __atomic_fetch_or (cursor->word, cursor->bits, __ATOMIC_RELAXED);
  cursor->bits = 0;
}

static inline void
add_wiring (struct cursor *cursor, const struct near_sheet *near,
            uintptr_t address)
{
  widen (cursor, address);
  size_t number = (address >> cursor->scale) % NCX_SHEET_SCALARS;
  if (cursor->word != &near->wired[number / 64])
    {
      flush_wiring (cursor);
      cursor->word = &near->wired[number / 64];
    }
  cursor->bits |= UINT64_C (1) << number % 64;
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

/* Move the batch so far to a new slab.  */

static __attribute__ ((cold)) void
make_room (struct recorder *in)
{
  struct ncx_recorded_batch *batch = &in->recorded;
  size_t least = 2 * (size_t)batch->count + FIRST_SLAB;
  size_t size = in->slab_size < FULL_SLAB / 8 ? 4 * in->slab_size : FULL_SLAB;
  uint32_t *slab;
  in->slab_size = size > least ? size : least;
  NCX_TAKE (in->trip.arena, slab, in->slab_size);
  if (batch->count)
    memcpy (slab, batch->scalars, batch->count * sizeof *slab);
  ncx_arena_give (in->trip.arena, batch->slab);
  batch->scalars = batch->slab = slab;
  in->trip.scalars = slab + batch->count;
  in->slab_end = slab + in->slab_size;
}

void
ncx_graph_loop_end_trip (struct ncx_batch *batch, int64_t code)
{
  struct recorder *in = (struct recorder *)batch;
  struct ncx_open_trip *trip = &in->trip;
  trip->call->shape_of[in->number]
      = (uint16_t)ncx_open_trip_find_shape (trip, code);
  trip->call->starts[in->number++] = in->recorded.count;
  in->recorded.count += trip->width;
  trip->scalars += trip->width;
  trip->width = 0;
  if (in->slab_end - trip->scalars < NCX_MAX_WIDTH)
    make_room (in);
}

static struct cursor
begin_operand (struct recorder *in, const struct ncx_operand *operand)
{
  int scale = __builtin_ctz (operand->size | 8);
  bool writes = operand->uses & NCX_OPERAND_WRITE;
  return (struct cursor){
    .low = UINTPTR_MAX,
    .misaligned = operand->size - 1,
    .data = in->near[writes ? WRITING : READING][scale],
    .wiring = in->near[WIRING][scale],
    .operand
    = (int)(operand - ncx_graph_loop_operands (in->trip.call->graph_loop)),
    .uses = operand->uses,
    .scale = scale,
    .line = operand->line
  };
}

static void
begin_call (struct recorder *in)
{
  const struct ncx_graph_loop *graph_loop = in->trip.call->graph_loop;
  NCX_TAKE (in->trip.arena, in->cursors, graph_loop->operand_count);
  for (int i = 0; i < graph_loop->operand_count; i++)
    in->cursors[i]
        = begin_operand (in, &ncx_graph_loop_operands (graph_loop)[i]);
  in->slab_size = 0;
  make_room (in);
}

static void
record_batch (void *data, struct ncx_arena *arena, int worker, int64_t number)
{
  struct recording *all = data;
  struct ncx_graph_loop_call *call = all->call;
  struct recorder *in = all->recorders[worker];
  if (!in)
    all->recorders[worker] = NCX_TAKE (arena, in, 1);
  in->all = all;
  in->trip.arena = arena;
  in->trip.call = call;
  in->trip.shapes = &all->shapes;
  in->recorded = (struct ncx_recorded_batch){ .scalars = in->trip.scalars };
  if (!in->cursors)
    begin_call (in);

  uint32_t end = ncx_call_batch_end (call, number);
  in->number = (uint32_t)number * NCX_BATCH_TRIPS;
  in->batch = (struct ncx_batch){ .first = in->number,
                                  .end = end,
                                  .trips = call->numbers };
  call->kernels[0](call->keys, &in->batch);
  if (in->number != end)
    fail (in, NCX_FALLBACK_GUARD, 0);
  call->batches[number] = in->recorded;
}

/* The bytes that CURSOR has been through, for an OPERAND of IN's call.  */

static struct ncx_extent
hull_of (struct ncx_arena *arena, const struct recorder *in,
         const struct cursor *cursor, const struct ncx_operand *operand)
{
  struct ncx_extent hull = { cursor->low, cursor->high + operand->size };
  if (!operand->size && !ncx_storage_find_named (cursor->low, &hull))
    ncx_arena_fail (arena, NCX_FALLBACK_UNBOUNDED,
                    in->trip.call->graph_loop->line, operand->line);
  return hull;
}

/* Enter in the call what the cursors of IN have found.  */

static void
end_call (struct ncx_arena *arena, struct recorder *in)
{
  struct ncx_graph_loop_call *call = in->trip.call;
  for (int i = 0; i < call->graph_loop->operand_count; i++)
    {
      struct cursor *cursor = &in->cursors[i];
      flush_wiring (cursor);
      if (cursor->low <= cursor->high)
        call->spans[i].hull = ncx_extent_join (
            call->spans[i].hull,
            hull_of (arena, in, cursor,
                     &ncx_graph_loop_operands (call->graph_loop)[i]));
    }
  ncx_arena_give (arena, in->cursors);
  in->cursors = NULL;
}

static void
record_call (struct ncx_arena *arena, struct recording *all)
{
  struct ncx_graph_loop_call *call = all->call;
  NCX_TAKE (arena, call->batches, ncx_call_batch_count (call));
  NCX_TAKE (arena, call->shape_of, call->count);
  NCX_TAKE (arena, call->starts, call->count);
  NCX_TAKE (arena, call->spans, call->graph_loop->operand_count);
  ncx_arena_share (arena, ncx_call_batch_count (call), record_batch, all);
  for (int worker = 0; worker < ncx_pool_size (); worker++)
    if (all->recorders[worker] && all->recorders[worker]->cursors)
      end_call (arena, all->recorders[worker]);
  ncx_shape_table_close (arena, &all->shapes, call);
  for (uint32_t i = 0; i < ncx_call_batch_count (call); i++)
    call->reference_count += call->batches[i].count;
}

void
ncx_graph_record (struct ncx_graph *graph)
{
  struct ncx_arena *arena = graph->arena;
  struct recording *all;
  NCX_TAKE (arena, all, 1);
  NCX_TAKE (arena, all->recorders, ncx_pool_size ());
  for (int i = 0; i < graph->call_count; i++)
    {
      all->call = &graph->calls[i];
      record_call (arena, all);
      graph->reference_count += all->call->reference_count;
    }

  graph->scalar_count = all->numbered_count << NCX_SHEET_BITS;
  NCX_TAKE (arena, graph->sheets, all->sheet_count);
  for (int i = 0; i < SHEET_BUCKETS; i++)
    if (all->sheets[i])
      graph->sheets[graph->sheet_count++] = all->sheets[i];
  for (int worker = 0; worker < ncx_pool_size (); worker++)
    ncx_arena_give (arena, all->recorders[worker]);
  ncx_arena_give (arena, all->recorders);
  ncx_arena_give (arena, all);
}

void
ncx_call_forget_trips (struct ncx_arena *arena,
                       struct ncx_graph_loop_call *call)
{
  for (uint32_t i = 0; i < ncx_call_batch_count (call); i++)
    ncx_arena_give (arena, call->batches[i].slab);
  ncx_arena_give (arena, call->batches);
  ncx_arena_give (arena, call->shape_of);
  ncx_arena_give (arena, call->starts);
  ncx_arena_give (arena, call->levels);
  ncx_arena_give (arena, call->positions);
  call->batches = NULL;
  call->starts = call->levels = call->positions = NULL;
  call->shape_of = NULL;
}
