/* Reporting the first failed assertion of a nest, in the order of the loop.

   Each target sends the program's failures here.  One ends only its piece, and
   later pieces are skipped.  Earlier ones still run, and may fail in their
   turn.  The earliest failure is reported when the nest ends.  */

#ifndef NCX_THREADS_ASSERTIONS_H
#define NCX_THREADS_ASSERTIONS_H

#include <stdint.h>

#include "ncx-abi.h"

/* The earliest failure so far.  It starts as zeros, and threads share it.  */
struct ncx_failure
{
  _Atomic int64_t stamp; /* Its piece's position, from 1; or 0.  */
  const char *text, *file, *function;
  unsigned line;
};

/* Call KERNEL on the PIECE with that STAMP, unless FIRST is of an earlier one.
   If an assertion fails there, return early and keep the earlier in FIRST.  */
void ncx_failure_catch (struct ncx_failure *first, int64_t stamp,
                        ncx_kernel *kernel, const int64_t *args,
                        const struct ncx_piece *piece);

/* End the program for the failure with that STAMP.  Unless it is OWN, another
   rank has it, and ends the job.  */
_Noreturn void ncx_failure_report (const struct ncx_failure *own,
                                   int64_t stamp);

/* Called for each failed assertion.  It returns unless that is caught.  */
void ncx_failure_forward (const char *text, const char *file, unsigned line,
                          const char *function);

#endif
