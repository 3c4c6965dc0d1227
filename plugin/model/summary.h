/* What a call of a function may do, with all that it calls in turn.  For

       static void scale (double *to, const double *from)
       { *to = sqrt (*from) * gain; }

   the summary says that it reads through argument 1, writes through argument
   0, reads the variable `gain' and may set errno.

   libc/effects.h has the C library's summaries, and gcc/reading/summaries.h
   those of the file's functions.  Those that other files can use are stored in
   the object, by gcc/reading/summary-notes.h.  */

#ifndef NCX_MODEL_SUMMARY_H
#define NCX_MODEL_SUMMARY_H

#include "ncx-abi-summary.h"

enum ncx_trait
{
  NCX_MAY_READ_ANYWHERE = 1 << 0, /* Beyond its arguments and its places.  */
  NCX_MAY_WRITE_ANYWHERE = 1 << 1,
  NCX_MAY_DEREFERENCE = 1 << 2, /* Even if only pointers to its own.  */
  NCX_MAY_KEEP_POINTERS = 1 << 3,
  NCX_MAY_ALLOCATE = 1 << 4,
  NCX_MAY_EXIT = 1 << 5,  /* Or leave by longjmp.  */
  NCX_MAY_ABORT = 1 << 6, /* As on a failed assertion.  */
  NCX_MAY_PRINT = 1 << 7,
  NCX_MAY_INPUT = 1 << 8,     /* Also from a clock.  */
  NCX_MAY_USE_STATE = 1 << 9, /* The library's, as rand and puts do.  */
  NCX_MAY_SET_ERRNO = 1 << 10,
  NCX_MAY_USE_THREAD = 1 << 11, /* Its variables, or its locale.  */
  NCX_MAY_LAUNCH = 1 << 12,     /* It has a directive or a nest.  */
  NCX_MAY_DO_HARM = 1 << 13,    /* If it is given wrong arguments.  */
  NCX_MAY_DO_ANYTHING = 1 << 14 /* The rest of the summary is incomplete.  */
};

enum
{
  NCX_SUMMARY_ARGUMENTS = 64
};

/* Memory that a function reads or writes, other than its own.  */
struct ncx_summary_place
{
  int variable; /* As in struct ncx_object; 0 if through a pointer.  */
  int alias_set;
  bool is_pointed_at, is_write;
};

struct ncx_summary
{
  uint32_t traits; /* A set of enum ncx_trait.  */
  /* A bit for each argument, which stands for the object it points into.  */
  uint64_t reads, writes;
  /* How many bytes from each of the first arguments those accesses reach.  */
  uint16_t extents[NCX_SUMMARY_EXTENTS];
  int64_t cost; /* In the units of model/cost.h.  */
  bool is_library;

  int place_count;
  const struct ncx_summary_place *places;
  /* For messages: a call in it that no parallel loop may make, or NULL.  */
  const char *obstacle;
  /* A function of the C library with a state that it calls, and not just on
     its way to an exit; or NULL.  */
  const char *stateful_callee;
};

/* Does it read, or if IS_WRITE write, more than its arguments point at?  */

static inline bool
ncx_summary_reaches_further (const struct ncx_summary *summary, bool is_write)
{
  for (int i = 0; i < summary->place_count; i++)
    if (summary->places[i].variable && summary->places[i].is_write == is_write)
      return true;
  return summary->traits
         & (is_write ? NCX_MAY_WRITE_ANYWHERE : NCX_MAY_READ_ANYWHERE);
}

static inline int
ncx_summary_extent (const struct ncx_summary *summary, int argument)
{
  return summary->is_library || argument >= NCX_SUMMARY_EXTENTS
             ? (int)NCX_ANY_EXTENT
             : summary->extents[argument];
}

/* Does a function of the user's touch only what its arguments point into, and
   errno?  */

static inline bool
ncx_summary_is_confined (const struct ncx_summary *summary)
{
  uint32_t harmless = NCX_MAY_DEREFERENCE | NCX_MAY_KEEP_POINTERS
                      | NCX_MAY_ALLOCATE | NCX_MAY_ABORT | NCX_MAY_SET_ERRNO
                      | NCX_MAY_DO_HARM;
  return !summary->is_library && !(summary->traits & ~harmless)
         && !ncx_summary_reaches_further (summary, false)
         && !ncx_summary_reaches_further (summary, true);
}

/* Is its result a function of its arguments, and its only effect?  */

static inline bool
ncx_summary_is_self_contained (const struct ncx_summary *summary)
{
  return !summary->is_library && !summary->place_count
         && !(summary->traits & ~(uint32_t)NCX_MAY_DO_HARM);
}

#endif
