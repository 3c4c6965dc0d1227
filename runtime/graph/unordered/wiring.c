/* Keeping what a lister or a tracer has read, to tell in a later step whether
   it would do the same again.  The reads are first noted one by one, and then
   merged into spans of adjacent bytes, so that an index array is compared as
   fast as memcmp can.  */

#include <stdlib.h>
#include <string.h>

#include "graph/unordered/step.h"

const void *
ncx_wiring_note (struct ncx_wiring *wiring, struct ncx_mapped *mapped,
                 const void *address, size_t size)
{
  static const struct ncx_slot zero;
  bool is_mapped = ncx_mapped_has (mapped, (uintptr_t)address, size);
  *NCX_EXTEND (wiring->spans, 1)
      = (struct ncx_wiring_span){ address, (uint32_t)size, is_mapped };
  wiring->has_unmapped |= !is_mapped;
  return is_mapped ? address : &zero;
}

static int
compare_spans (const void *left, const void *right)
{
  uintptr_t a = (uintptr_t)((const struct ncx_wiring_span *)left)->address;
  uintptr_t b = (uintptr_t)((const struct ncx_wiring_span *)right)->address;
  return (a > b) - (a < b);
}

/* Extend SPAN by NEXT, which begins no lower, if they make one span.  */

static bool
absorbs (struct ncx_wiring_span *span, const struct ncx_wiring_span *next)
{
  size_t offset = (uintptr_t)next->address - (uintptr_t)span->address;
  if (!span->is_mapped || !next->is_mapped || offset > span->size
      || offset + next->size > NCX_MAPPED_PAGE)
    return false;
  if (span->size < offset + next->size)
    span->size = (uint32_t)(offset + next->size);
  return true;
}

void
ncx_wiring_seal (struct ncx_wiring *wiring, const int64_t *keys,
                 int64_t key_count)
{
  struct ncx_wiring_span *spans = wiring->spans.at;
  int64_t count = 0;
  if (spans)
    qsort (spans, (size_t)wiring->spans.count, sizeof *spans, compare_spans);
  for (int64_t i = 0; spans && i < wiring->spans.count; i++)
    if (!count || !absorbs (&spans[count - 1], &spans[i]))
      spans[count++] = spans[i];
  wiring->spans.count = count;

  int64_t size = key_count * (int64_t)sizeof *keys;
  memcpy (NCX_EXTEND (wiring->bytes, size), keys, (size_t)size);
  for (int64_t i = 0; i < count; i++)
    if (spans[i].is_mapped)
      memcpy (NCX_EXTEND (wiring->bytes, spans[i].size), spans[i].address,
              spans[i].size);
}

bool
ncx_wiring_has_keys (const struct ncx_wiring *wiring, const int64_t *keys,
                     int64_t key_count)
{
  return wiring->bytes.at
         && !memcmp (wiring->bytes.at, keys, (size_t)key_count * sizeof *keys);
}

bool
ncx_wiring_holds (const struct ncx_wiring *wiring, struct ncx_mapped *mapped,
                  const int64_t *keys, int64_t key_count)
{
  if (!ncx_wiring_has_keys (wiring, keys, key_count))
    return false;
  const char *bytes = wiring->bytes.at + key_count * (int64_t)sizeof *keys;
  for (int64_t i = 0; i < wiring->spans.count; i++)
    {
      const struct ncx_wiring_span *span = &wiring->spans.at[i];
      size_t size = span->is_mapped ? span->size : 0;
      if (ncx_mapped_has (mapped, (uintptr_t)span->address, span->size)
              != span->is_mapped
          || (size && memcmp (bytes, span->address, size) != 0))
        return false;
      bytes += size;
    }
  return true;
}

void
ncx_wiring_release (struct ncx_wiring *wiring)
{
  free (wiring->spans.at);
  free (wiring->bytes.at);
  *wiring = (struct ncx_wiring){ 0 };
}
