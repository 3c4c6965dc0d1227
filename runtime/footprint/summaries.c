/* Find a function's summary among the notes of the loaded modules.  Each
   thread remembers its last answers until a module is loaded or unloaded.  */

#include "footprint/summaries.h"

#include "core/module.h"
#include "core/notes.h"
#include "core/range.h"
#include "ncx-abi-summary.h"

enum
{
  CACHE_ENTRIES = 16,
  FUNCTION_ALIGNMENT = 16,
  MOST_CALLEES = 64 /* That one question follows; files may call in circles. */
};

struct search
{
  uintptr_t function;
  uint64_t changes; /* Loads and unloads so far.  */
  const struct ncx_stored_summary *found;
};

/* Has any callee that a launch asked about an assertion?  */
static _Atomic bool callees_assert;

bool
ncx_nest_has_assertions (const struct ncx_nest *nest)
{
  return nest->flags & NCX_NEST_ASSERTS
         || (nest->flags & NCX_NEST_CALLS_OTHER_FILES && callees_assert);
}

static bool
describes (const void *contents, size_t size, const void *function)
{
  const struct ncx_stored_summary *summary = contents;
  return size == sizeof *summary
         && (const char *)&summary->function + summary->function == function;
}

static const struct ncx_stored_summary *
summary_of (uintptr_t function)
{
  static _Thread_local struct search cache[CACHE_ENTRIES];
  struct search *search
      = &cache[function / FUNCTION_ALIGNMENT % CACHE_ENTRIES];
  uint64_t changes = ncx_module_changes ();
  if (search->function != function || search->changes != changes)
    *search = (struct search){ function, changes,
                               ncx_note_find (NCX_NOTE_SUMMARY, describes,
                                              (const void *)function) };
  return search->found;
}

/* The variables found so far, in increasing spans.  */
struct survey
{
  struct ncx_extent spans[NCX_SUMMARY_SPANS + 1];
  int count, callees;
};

/* Add BYTES, and if there are then too many spans, join the nearest two.  */

static void
add_span (struct survey *survey, struct ncx_extent bytes)
{
  struct ncx_extent *spans = survey->spans;
  int k = survey->count++, nearest = 0;
  for (; k > 0 && spans[k - 1].low > bytes.low; k--)
    spans[k] = spans[k - 1];
  spans[k] = bytes;
  if (survey->count <= NCX_SUMMARY_SPANS)
    return;
  for (k = 1; k < NCX_SUMMARY_SPANS; k++)
    if ((int64_t)(spans[k + 1].low - spans[k].high)
        < (int64_t)(spans[nearest + 1].low - spans[nearest].high))
      nearest = k;
  spans[nearest] = ncx_extent_join (spans[nearest], spans[nearest + 1]);
  for (k = nearest + 1; k < NCX_SUMMARY_SPANS; k++)
    spans[k] = spans[k + 1];
  survey->count--;
}

/* FUNCTION's summary, if it and all that it calls keep to READS and WRITES; or
   NULL.  Add the variables that they read to SURVEY.  */

static const struct ncx_stored_summary *
follow (struct survey *survey, const void *function, int64_t reads,
        int64_t writes)
{
  const struct ncx_stored_summary *summary = summary_of ((uintptr_t)function);
  bool is_listed = summary && summary->needs && reads & NCX_SUMMARY_NEEDS;
  if (!summary || ++survey->callees > MOST_CALLEES || summary->reads & ~reads
      || summary->writes & ~writes & ~(is_listed ? NCX_SUMMARY_STATE : 0))
    return NULL;
  if (summary->reads & NCX_SUMMARY_ABORTS && !callees_assert)
    callees_assert = true;

  const struct ncx_stored_need *need
      = (const void *)((const char *)&summary->needs + summary->needs);
  for (; is_listed && need->size; need++)
    if (need->size > 0)
      add_span (survey,
                (struct ncx_extent){ (uintptr_t)need->address,
                                     (uintptr_t)need->address + need->size });
    else if (!follow (survey, need->address,
                      reads | ((1 << NCX_SUMMARY_EXTENTS) - 1), ~need->size))
      return NULL;
  return summary;
}

static const struct ncx_stored_summary *
summary_with_clone (const void *function)
{
  const struct ncx_stored_summary *summary = summary_of ((uintptr_t)function);
  return summary && summary->clone && summary->version == NCX_ABI_VERSION
             ? summary
             : NULL;
}

int64_t
ncx_callee_extent (const void *function, int64_t argument, int64_t reads,
                   int64_t writes)
{
  if (argument == NCX_SUMMARY_CLONE)
    return (intptr_t)summary_with_clone (function);
  struct survey survey = { 0 };
  const struct ncx_stored_summary *summary
      = follow (&survey, function, reads, writes);
  if (argument >= NCX_SUMMARY_EXTENTS)
    {
      int64_t k = (argument - NCX_SUMMARY_EXTENTS) / 2;
      struct ncx_extent span = survey.spans[k];
      return !summary || k >= survey.count ? 0
             : argument % 2                ? (int64_t)(span.high - span.low)
                                           : (int64_t)span.low;
    }
  if (!summary || argument == NCX_NONE)
    return summary ? 0 : -1;
  return summary->extents[argument] < NCX_ANY_EXTENT
             ? summary->extents[argument]
             : -1;
}
