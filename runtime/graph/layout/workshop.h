/* The memory of one plan, and giving up on it.  For one thread.

       if (setjmp (shop->escape))
         <shop->why says why; ncx_workshop_clear frees everything>  */

#ifndef NCX_GRAPH_LAYOUT_WORKSHOP_H
#define NCX_GRAPH_LAYOUT_WORKSHOP_H

#include <setjmp.h>
#include <stddef.h>

#include "profile/profile.h"

struct ncx_workshop
{
  jmp_buf escape;
  enum ncx_fallback why;
  int lines[2]; /* To blame; 0 if unknown.  */
  struct ncx_loan *loans;
  size_t held, peak, budget; /* Bytes.  */
};

/* SHOP starts as zeros.  It may use most of the memory that is free now.  */
void ncx_workshop_open (struct ncx_workshop *shop);
void ncx_workshop_clear (struct ncx_workshop *shop);

_Noreturn void ncx_workshop_fail (struct ncx_workshop *shop,
                                  enum ncx_fallback why, int first_line,
                                  int second_line);

/* Zeroed memory, with zeros after it for prefetching to look at.  */
void *ncx_workshop_take (struct ncx_workshop *shop, size_t count, size_t size);

/* Likewise, for an array of which only the first USED are soon touched.  */
void *ncx_workshop_take_room (struct ncx_workshop *shop, size_t count,
                              size_t used, size_t size);

/* ITEMS, which may be NULL, or else a copy with room for twice COUNT.  */
void *ncx_workshop_reserve (struct ncx_workshop *shop, void *items,
                            size_t count, size_t size);

void ncx_workshop_give (struct ncx_workshop *shop, void *items);

enum
{
  NCX_LOOK_AHEAD = 128 /* Entries of 4 bytes that may be read past an array. */
};

#define NCX_TAKE(shop, array, count)                                          \
  ((array) = ncx_workshop_take (shop, count, sizeof (__typeof__ (*(array)))))

#define NCX_TAKE_ROOM(shop, array, count, used)                               \
  ((array) = ncx_workshop_take_room (shop, count, used,                       \
                                     sizeof (__typeof__ (*(array)))))

#define NCX_RESERVE(shop, array, count)                                       \
  ((array) = ncx_workshop_reserve (shop, array, count,                        \
                                   sizeof (__typeof__ (*(array)))))

#endif
