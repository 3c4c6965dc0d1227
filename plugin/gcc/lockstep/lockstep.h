/* #pragma ncx lockstep.  */

#ifndef NCX_GCC_LOCKSTEP_LOCKSTEP_H
#define NCX_GCC_LOCKSTEP_LOCKSTEP_H

#include "gcc/regions.h"

class ncx_reader;

/* Replace each lockstep nest of the current function by ordinary loops.  */
void ncx_lockstep_lower ();

/* Tell the model of the function what to do with those loops in REGION.  */
void ncx_lockstep_mark (ncx_reader &reader, const ncx_region &region);

#endif
