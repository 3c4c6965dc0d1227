/* A lockstep plan in words.  */

#ifndef NCX_LOCKSTEP_REMARKS_H
#define NCX_LOCKSTEP_REMARKS_H

#include "lockstep/lockstep.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ncx_remark
{
  struct ncx_place place;
  const char *kind; /* "region", "loop", "split" or "variable".  */
  const char *text;
};

struct ncx_remarks
{
  NCX_VECTOR (struct ncx_remark *) all;
};

/* What there is to say of LOCKSTEP, whose directive is at PLACE.  */
struct ncx_remarks ncx_lockstep_remarks (struct ncx_lockstep *lockstep,
                                         struct ncx_place place);

#ifdef __cplusplus
}
#endif

#endif
