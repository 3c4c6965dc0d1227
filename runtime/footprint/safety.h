/* May the points of a nest run in any order?  Doubt means no.  */

#ifndef NCX_FOOTPRINT_SAFETY_H
#define NCX_FOOTPRINT_SAFETY_H

#include "footprint/binding.h"
#include "footprint/site.h"

/* The trips of the outermost loop from FIRST up to END.  */
struct ncx_pivots
{
  int64_t first, end;
};

struct ncx_verdict
{
  enum ncx_fallback fallback; /* NCX_FALLBACK_NONE if it is safe.  */
  int lines[2];               /* Of the two accesses, or twice the guard's.  */
  /* It holds whenever the key arguments are the same.  Otherwise it rests on
     the registry or on the contents of memory.  */
  bool lasting;
  /* Unless these are none, an unsafe nest may still run the trips before them
     in any order, then each of them in turn, and then the rest.  */
  struct ncx_pivots pivots;
};

/* Test the guards and pairs, or recall the answer.  WORK limits how much is
   spent on scanning memory, except in a nest that reorders.  Any thread may
   call it.  */
struct ncx_verdict ncx_safety_test (struct ncx_site *site,
                                    struct ncx_binding *binding, int64_t work);

#endif
