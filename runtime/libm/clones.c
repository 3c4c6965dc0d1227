/* Handing a strip's calls of a function in another file to its vector clone.

   Test: testsuite/ncx.dg/graph/vector-clones.c.  */

#include <string.h>

#include "libm/units.h"

static uintptr_t
pointer_at (const char *rows, int argument, int64_t at)
{
  uintptr_t pointer;
  memcpy (&pointer,
          rows + (1 + argument) * NCX_CLONE_ROW_BYTES
              + at * NCX_ROW_BYTES_PER_LANE,
          sizeof pointer);
  return pointer;
}

/* Does any of COUNT calls reach the same bytes through arguments A and B?  */

static bool
overlap (const struct ncx_stored_summary *summary, const char *rows,
         int64_t count, int a, int b)
{
  uintptr_t size_a = summary->extents[a], size_b = summary->extents[b];
  bool meets = false;
  if (size_a < NCX_ANY_EXTENT && size_b < NCX_ANY_EXTENT)
    for (int64_t at = 0; at < count; at++)
      meets |= pointer_at (rows, b, at) - pointer_at (rows, a, at) + size_b - 1
               < size_a + size_b - 1;
  return meets;
}

static bool
has_pointers_apart (const struct ncx_stored_summary *summary, const char *rows,
                    int64_t count)
{
  const unsigned arguments = (1 << NCX_SUMMARY_EXTENTS) - 1;
  unsigned others = (summary->reads | summary->writes) & arguments;
  for (unsigned left = summary->writes & arguments; left; left &= left - 1)
    {
      others &= ~(left & -left);
      for (unsigned rest = others; rest; rest &= rest - 1)
        if (overlap (summary, rows, count, __builtin_ctz (left),
                     __builtin_ctz (rest)))
          return false;
    }
  return true;
}

bool
ncx_strip_call_clone (struct ncx_libm_strip *strip,
                      const struct ncx_stored_summary *summary, void *rows,
                      int64_t count, const int32_t *list, int64_t rank)
{
  static void (*const entries[NCX_STRIP_ENTRIES]) (void)
      = { (void (*) (void))ncx_strip_begin, (void (*) (void))ncx_strip_end,
          (void (*) (void))ncx_strip_pad, (void (*) (void))ncx_strip_call,
          (void (*) (void))ncx_strip_note_failure };
  if (!summary || !ncx_strips_pay (count)
      || !has_pointers_apart (summary, rows, count))
    return false;

  ncx_vector_clone *clone
      = (ncx_vector_clone *)((uintptr_t)&summary->clone + summary->clone);
  for (int64_t at = 0; at < count;)
    {
      struct ncx_clone_calls calls
          = { entries, (char *)rows + at * NCX_ROW_BYTES_PER_LANE,
              list ? (const uint32_t *)list + at : NULL, count - at, 0 };
      clone (&calls);
      if (*strip->error)
        ncx_strip_note_failure (strip, rank, list, at + calls.failed,
                                at + calls.failed + 1);
      at += calls.count;
    }
  return true;
}
