/* ncx_sort within one process, and what it has in common with ncx_sort on
   ranks.  Any thread may call these.  */

#ifndef NCX_SORT_LOCAL_H
#define NCX_SORT_LOCAL_H

#include "profile/profile.h"
#include "sort/sorters.h"

/* One call of ncx_sort.  */
struct ncx_sort_call
{
  char *base;
  int64_t count;
  struct ncx_order order;
  ncx_sort_method *method;
  struct ncx_line *line;
  int64_t start;
  int users_errno;
};

/* Begin CALL, by the method in NCX_SORT or else by USUAL.  False if there is
   nothing to do.  Arguments that make no sense end the program.  */
bool ncx_sort_begin (struct ncx_sort_call *call, void *base, size_t count,
                     size_t size, int (*compare) (const void *, const void *),
                     ncx_sort_method *usual);
void ncx_sort_end (const struct ncx_sort_call *call);

void ncx_sort_locally (const struct ncx_sort_call *call);

/* The order of offsets that stand for CALL's elements.  */
struct ncx_order ncx_sort_offset_order (const struct ncx_sort_call *call);

/* Make element K the one that is now OFFSETS[K] bytes from the base.  */
void ncx_sort_permute (const struct ncx_sort_call *call,
                       const int64_t *offsets);

#endif
