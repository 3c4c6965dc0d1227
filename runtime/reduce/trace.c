/* Decide whether arrays are scratch, from the accesses of one trip.

   Each byte has a shadow that says whether the trip has written it, and
   whether it was read before that.  A byte that is read and then written would
   pass from trip to trip.  One that is only read is the same for all, and gets
   into the workers' copies with the rest.  The outcome depends on the tracer's
   arguments alone, and is remembered by them.  */

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "core/range.h"
#include "ncx-abi-scratch.h"
#include "storage/storage.h"

enum
{
  EXPOSED = 1,
  WRITTEN = 2,
  /* A trace takes as long as several trips, so it waits for this many.  */
  TRIPS_PER_TRACE = 16,
  /* Every worker copies a span, so it must be this small, or at least this
     fraction of it must be touched.  */
  SMALL_SPAN = 1 << 16,
  LEAST_DENSITY = 64,
  LARGEST_SPAN = 1 << 28,
  CACHE_ENTRIES = 8
};

struct shadow
{
  struct ncx_extent touched, covered;
  unsigned char *states; /* Of the bytes that are COVERED.  */
  uint64_t traffic;
};

struct ncx_scratch_trace
{
  bool has_failed;
  struct shadow shadows[];
};

/* Let SHADOW cover what has been touched, with as much again on either side.
 */

static bool
grow (struct shadow *shadow)
{
  struct ncx_extent old = shadow->covered, touched = shadow->touched;
  uintptr_t size = touched.high - touched.low;
  if (size > LARGEST_SPAN || touched.high > UINTPTR_MAX - size)
    return false;
  struct ncx_extent wide = ncx_extent_join (
      old, (struct ncx_extent){ touched.low
                                    - (uintptr_t)ncx_min (size, touched.low),
                                touched.high + size });
  unsigned char *states = calloc (wide.high - wide.low, 1);
  if (!states)
    return false;
  if (shadow->states)
    memcpy (states + (old.low - wide.low), shadow->states, old.high - old.low);
  free (shadow->states);
  shadow->states = states;
  shadow->covered = wide;
  return true;
}

/* Update the COUNT states at AT, at most eight.  False on a write to a byte
   that is exposed.  */

static inline bool
mark (unsigned char *at, size_t count, bool is_write)
{
  const uint64_t each = UINT64_MAX / 0xff;
  uint64_t states = 0;
  memcpy (&states, at, count);
  bool is_exposed = states & each * EXPOSED;
  states |= is_write ? each * WRITTEN : (~states & each * WRITTEN) / WRITTEN;
  memcpy (at, &states, count);
  return !(is_write && is_exposed);
}

/* Enter in SHADOW an access of SIZE bytes at ADDRESS.  False if the trace then
   fails.  */

static __attribute__ ((noinline)) bool
note (struct shadow *shadow, const void *address, size_t size, bool is_write)
{
  struct ncx_extent bytes = ncx_extent_at (address, size);
  shadow->touched = ncx_extent_join (shadow->touched, bytes);
  if (bytes.high < bytes.low
      || ((bytes.low < shadow->covered.low
           || bytes.high > shadow->covered.high)
          && !grow (shadow)))
    return false;

  unsigned char *at = shadow->states + (bytes.low - shadow->covered.low);
  bool is_fine = true;
  for (; size >= 8; size -= 8, at += 8)
    is_fine &= mark (at, 8, is_write);
  for (; size > 0; size--, at++)
    is_fine &= mark (at, 1, is_write);
  return is_fine;
}

/* Nearly all accesses are to a word among the bytes touched so far.  */

void
ncx_scratch_note (struct ncx_scratch_trace *trace, int64_t array,
                  const void *address, size_t size, bool is_write)
{
  struct shadow *shadow = &trace->shadows[array];
  uintptr_t low = (uintptr_t)address;
  if (trace->has_failed || size == 0)
    return;
  shadow->traffic += size;
  if (size == 8 && low >= shadow->touched.low && low < shadow->touched.high
      && shadow->touched.high - low >= size)
    trace->has_failed
        = !mark (shadow->states + (low - shadow->covered.low), 8, is_write);
  else
    trace->has_failed = !note (shadow, address, size, is_write);
}

static void
give_up (struct ncx_scratch_span *spans, int64_t count)
{
  for (int64_t k = 0; k < count; k++)
    spans[k] = (struct ncx_scratch_span){ 0, -1 };
}

static void
run_trace (ncx_tracer *tracer, const int64_t *args,
           struct ncx_scratch_span *spans, int64_t count)
{
  struct ncx_scratch_trace *trace
      = ncx_allocate (1, sizeof *trace + count * sizeof *trace->shadows);
  tracer (args, trace);
  for (int64_t k = 0; k < count; k++)
    {
      const struct shadow *shadow = &trace->shadows[k];
      uint64_t size = shadow->touched.high - shadow->touched.low;
      trace->has_failed
          |= size > SMALL_SPAN && size / LEAST_DENSITY > shadow->traffic;
      spans[k] = (struct ncx_scratch_span){ shadow->touched.low, size };
      free (shadow->states);
    }
  if (trace->has_failed)
    give_up (spans, count);
  free (trace);
}

/* Each entry is the tracer's arguments, and then the spans.  */
struct cache
{
  atomic_flag is_busy;
  int count, oldest;
  int64_t credit; /* Trips since the last trace.  */
  int64_t entries[];
};

static struct cache *
cache_at (void **state, size_t entry_size)
{
  struct cache *cache = __atomic_load_n (state, __ATOMIC_ACQUIRE);
  if (cache)
    return cache;
  struct cache *fresh
      = ncx_allocate (1, sizeof *fresh + CACHE_ENTRIES * entry_size);
  if (__atomic_compare_exchange_n (state, (void **)&cache, fresh, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return fresh;
  free (fresh);
  return cache;
}

static char *
entry_at (struct cache *cache, int number, size_t entry_size)
{
  return (char *)cache->entries + number * entry_size;
}

/* The spans that CACHE has for the KEY_SIZE bytes at ARGS, or NULL.  */

static const char *
recall (struct cache *cache, const int64_t *args, size_t key_size,
        size_t entry_size)
{
  for (int k = 0; k < cache->count; k++)
    if (memcmp (entry_at (cache, k, entry_size), args, key_size) == 0)
      return entry_at (cache, k, entry_size) + key_size;
  return NULL;
}

static bool
can_afford (struct cache *cache, int64_t trips)
{
  cache->credit = ncx_saturate ((ncx_wide)cache->credit + trips);
  if (cache->credit < TRIPS_PER_TRACE && ncx_settings.min_work
      && !ncx_settings.strict)
    return false;
  cache->credit = 0;
  return true;
}

/* A thread that finds the cache in use does without it.  */

void
ncx_scratch_trace (void **state, ncx_tracer *tracer, const int64_t *args,
                   int64_t arg_count, struct ncx_scratch_span *spans,
                   int64_t array_count, int64_t trips)
{
  int saved_errno = errno;
  size_t key_size = arg_count * sizeof *args;
  size_t spans_size = array_count * sizeof *spans;
  size_t entry_size = key_size + spans_size;
  struct cache *cache = cache_at (state, entry_size);
  if (atomic_flag_test_and_set_explicit (&cache->is_busy,
                                         memory_order_acquire))
    run_trace (tracer, args, spans, array_count);
  else
    {
      const char *known = recall (cache, args, key_size, entry_size);
      if (known)
        memcpy (spans, known, spans_size);
      else if (!can_afford (cache, trips))
        give_up (spans, array_count);
      else
        {
          run_trace (tracer, args, spans, array_count);
          memcpy (mempcpy (entry_at (cache, cache->oldest, entry_size), args,
                           key_size),
                  spans, spans_size);
          cache->oldest = (cache->oldest + 1) % CACHE_ENTRIES;
          cache->count += cache->count < CACHE_ENTRIES;
        }
      atomic_flag_clear_explicit (&cache->is_busy, memory_order_release);
    }
  errno = saved_errno;
}
