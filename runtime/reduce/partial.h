/* A partial result: all that some iterations of a nest contribute to its
   results, its groups, errno and the exception flags.  It is one block with no
   addresses in it, laid out alike on every thread and rank.  */

#ifndef NCX_REDUCE_PARTIAL_H
#define NCX_REDUCE_PARTIAL_H

#include <locale.h>

#include "footprint/binding.h"
#include "profile/profile.h"
#include "storage/storage.h"
#include "reduce/sum.h"

struct ncx_partial
{
  int64_t errno_stamp;   /* As in struct ncx_result, for the piece's start.  */
  int64_t failure_stamp; /* Likewise, of the first failed assertion.  */
  int errno_value;
  int exceptions;
  struct ncx_result results[];
};

struct ncx_group_layout
{
  struct ncx_extent extent; /* Of the user's array.  */
  size_t offset, size;      /* Of its copy or its sums; none for scratch.  */
  /* If the group has rows, EXTENT starts at their table, and this many make it
     up.  Otherwise 1.  */
  size_t rows;
  bool has_rows;
};

struct ncx_layout
{
  const struct ncx_nest *nest;
  size_t size;
  size_t sums;         /* The offset of a sum for each term buffer.  */
  size_t scratch_size; /* Of all scratch groups together.  */
  struct ncx_group_layout *groups;
  locale_t locale;  /* The launching thread's, if a kernel may need it.  */
  char *row_states; /* As in struct ncx_piece; all threads share them.  */
};

/* Find the bytes that the accesses of GROUP span.  False if they have no
   bounds.  */
bool ncx_group_measure (struct ncx_binding *binding, int group,
                        struct ncx_extent *extent);

/* Measure the groups of BINDING, or say why that fails.  Release LAYOUT either
   way.  */
enum ncx_fallback ncx_layout_init (struct ncx_layout *layout,
                                   struct ncx_binding *binding);
void ncx_layout_release (struct ncx_layout *layout);

/* The user's bytes in that ROW of GROUP.  */
struct ncx_extent ncx_layout_row (const struct ncx_layout *layout, int group,
                                  size_t row);

static inline void *
ncx_partial_at (const struct ncx_partial *partial, size_t offset)
{
  return (char *)partial + offset;
}

/* Make PARTIAL that of no iterations.  */
void ncx_partial_clear (const struct ncx_layout *layout,
                        struct ncx_partial *partial);

void ncx_partial_merge (const struct ncx_layout *layout,
                        struct ncx_partial *into,
                        const struct ncx_partial *later);

/* The two halves of that.  The groups' elements are dealt to so many OWNERS,
   and each can merge its own at the same time.  */
void ncx_partial_merge_scalars (const struct ncx_layout *layout,
                                struct ncx_partial *into,
                                const struct ncx_partial *later);
void ncx_partial_merge_elements (const struct ncx_layout *layout,
                                 struct ncx_partial *into,
                                 const struct ncx_partial *later, int owner,
                                 int owners);

/* Update RESULTS, the user's arrays, errno and the exception flags.  */
void ncx_partial_apply (const struct ncx_layout *layout,
                        const struct ncx_partial *partial,
                        struct ncx_result *results);

/* Update only the user's arrays.  */
void ncx_partial_apply_groups (const struct ncx_layout *layout,
                               const struct ncx_partial *partial);

#endif
