/* Asking for huge pages under the arrays that a nest is about to fill.  */

#ifndef NCX_THREADS_HUGE_PAGES_H
#define NCX_THREADS_HUGE_PAGES_H

#include "footprint/binding.h"

/* Do so for a call of NEST.  It changes neither the data nor errno.  */
void ncx_huge_pages_advise (const struct ncx_nest *nest, const int64_t *args,
                            int64_t work);

#endif
