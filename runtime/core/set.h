/* Sets of integers, such as an array's byte offsets, kept as sorted runs.

   A set starts zeroed, and keeps its memory when it shrinks, so that a step
   that repeats allocates nothing.  */

#ifndef NCX_CORE_SET_H
#define NCX_CORE_SET_H

#include <stdbool.h>
#include <stdint.h>

#include "core/range.h"

/* Beyond any offset or address, yet safe to add to.  */
#define NCX_FAR (INT64_C (1) << 60)

/* The runs are nonempty and increasing, and no two touch.  */
struct ncx_set
{
  struct ncx_segment *runs;
  int64_t count, capacity;
};

/* A set that borrows RUN, for reading only.  */
static inline struct ncx_set
ncx_set_view (struct ncx_segment *run)
{
  return (struct ncx_set){ run, !ncx_segment_is_empty (*run), 1 };
}

static inline struct ncx_segment
ncx_set_hull (const struct ncx_set *set)
{
  return set->count ? (struct ncx_segment){ set->runs[0].low,
                                            set->runs[set->count - 1].high }
                    : (struct ncx_segment){ 0, 0 };
}

void ncx_set_release (struct ncx_set *set);

/* Add RUN in any order.  Only ncx_set_sort may come next, or more of this.  */
void ncx_set_append (struct ncx_set *set, struct ncx_segment run);
void ncx_set_sort (struct ncx_set *set);

/* Likewise append COUNT copies of RUN, which is nonempty and shorter than the
   STRIDE between them.  */
void ncx_set_append_strided (struct ncx_set *set, struct ncx_segment run,
                             int64_t stride, int64_t count);

/* Likewise append to OUT what OTHER leaves of RUN.  */
void ncx_set_append_outside (struct ncx_set *out, struct ncx_segment run,
                             const struct ncx_set *other);

void ncx_set_add (struct ncx_set *set, struct ncx_segment run);
void ncx_set_remove (struct ncx_set *set, struct ncx_segment run);

/* These change SET in place.  */
void ncx_set_copy (struct ncx_set *set, const struct ncx_set *other);
void ncx_set_unite (struct ncx_set *set, const struct ncx_set *other);
void ncx_set_intersect (struct ncx_set *set, const struct ncx_set *other);
void ncx_set_subtract (struct ncx_set *set, const struct ncx_set *other);

void ncx_set_shift (struct ncx_set *set, int64_t distance);

/* Join the runs that are at most WIDEST apart.  */
void ncx_set_close_gaps (struct ncx_set *set, int64_t widest);

/* The widest segment around RUN that is outside SET; empty if they meet.  */
struct ncx_segment ncx_set_gap (const struct ncx_set *set,
                                struct ncx_segment run);

/* What the first run of SET that meets WITHIN has of it; empty if none does.
 */
struct ncx_segment ncx_set_first (const struct ncx_set *set,
                                  struct ncx_segment within);

/* Let RUN be what each run of SET has of the segment WITHIN, in order.  */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define NCX_FOR_EACH_RUN(run, set, within)                                    \
  for (struct ncx_segment run##_left = (within), run;                         \
       run = ncx_set_first (set, run##_left), run.low < run.high;             \
       run##_left.low = run.high)
/* NOLINTEND(bugprone-macro-parentheses) */

bool ncx_set_covers (const struct ncx_set *set, struct ncx_segment run);
bool ncx_set_meets (const struct ncx_set *set, struct ncx_segment run);

/* The number of members.  */
int64_t ncx_set_size (const struct ncx_set *set);

#endif
