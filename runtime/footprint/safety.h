/* May the points of a nest run in any order?  Doubt means no.  */

#ifndef NCX_FOOTPRINT_SAFETY_H
#define NCX_FOOTPRINT_SAFETY_H

#include "footprint/binding.h"
#include "core/site.h"

struct ncx_verdict
{
  enum ncx_fallback fallback; /* NCX_FALLBACK_NONE if it is safe.  */
  int lines[2];               /* Of the two accesses, or twice the guard's.  */
  /* It holds whenever the key arguments are the same.  Otherwise it rests on
     the registry or on the contents of memory.  */
  bool lasting;
};

/* Test the guards and pairs, or recall the answer.  WORK limits how much is
   spent on scanning memory, except in a nest that reorders.  Any thread may
   call it.  */
struct ncx_verdict ncx_safety_test (struct ncx_site *site,
                                    struct ncx_binding *binding, int64_t work);

#endif
