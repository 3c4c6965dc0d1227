/* Stepping through a span's runs in increasing order, from any offset.  */

#ifndef NCX_MPI_PLAN_COMB_H
#define NCX_MPI_PLAN_COMB_H

#include "footprint/footprint.h"
#include "core/set.h"

/* A span in an array's offsets whose runs neither interleave nor overlap:
   each stride is at least the width of the repeats inside it.  */
struct ncx_comb
{
  int64_t start;
  int rank;
  int64_t width[NCX_SPAN_RANK + 1]; /* Of a run, and with each repeat.  */
  struct ncx_repeat repeat[NCX_SPAN_RANK];
};

/* Make COMB cover SPAN, counting from the address BASE.  Repeats that
   interleave become one, whose stride divides all of theirs; a member of an
   array of structs therefore stays that member.  */
void ncx_comb_init (struct ncx_comb *comb, const struct ncx_span *span,
                    uintptr_t base);

/* Likewise for bytes that are only to be made current.  Short gaps may be
   filled in, since only stale bytes travel, and those hold no pointers.  */
void ncx_comb_init_read (struct ncx_comb *comb, const struct ncx_span *span,
                         uintptr_t base);

/* COMB's first run within RANGE, cut to fit; empty if there is none.  */
struct ncx_segment ncx_comb_next (const struct ncx_comb *comb,
                                  struct ncx_segment range);

/* Append to SET, as ncx_set_append does, COMB's runs within RANGE.  */
void ncx_comb_append (const struct ncx_comb *comb, struct ncx_segment range,
                      struct ncx_set *set);

/* Add to SET the offsets from BASE, within RANGE, that ACCESS may touch in the
   whole nest.  */
void ncx_comb_add_touched (struct ncx_binding *binding, int access,
                           uintptr_t base, struct ncx_segment range,
                           struct ncx_set *set);

/* An access over one box, as far as it touches RANGE, which is in offsets from
   BASE.  */
struct ncx_target
{
  struct ncx_binding *binding;
  int access;
  const struct ncx_box *box;
  uintptr_t base;
  struct ncx_segment range;
};

/* Append to SET the offsets that the write TARGET may touch.  SET is left for
   the caller to sort, once for all the members of a wide struct.  What lies
   between the elements written may be pointers, which must never travel to
   another rank, so gaps are kept unless they cannot hold one.

   Writes to neighbouring members gather in OPEN, which starts as zeros, so
   that their runs are listed once.  */
void ncx_comb_append_written (const struct ncx_target *target,
                              struct ncx_comb *open, struct ncx_set *set);

/* Would that append only offsets that TARGET is sure to touch?  */
bool ncx_comb_is_exact (const struct ncx_target *target);

/* As ncx_comb_append_written, but through tables, which are read entry by
   entry.  False if they do not tell.  */
bool ncx_comb_append_walked (const struct ncx_target *target,
                             struct ncx_set *set);

/* Append only offsets that TARGET is sure to touch, leaving out short runs. */
void ncx_comb_append_certain (const struct ncx_target *target,
                              struct ncx_set *set);

/* Append what has gathered in OPEN to SET, and empty it.  */
void ncx_comb_close (struct ncx_comb *open, struct ncx_set *set);

#endif
