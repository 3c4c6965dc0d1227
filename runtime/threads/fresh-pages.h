/* Preparing the pages that a nest is about to touch for the first time.  */

#ifndef NCX_THREADS_FRESH_PAGES_H
#define NCX_THREADS_FRESH_PAGES_H

#include "footprint/site.h"

/* Do so for a call of NEST.  It changes neither the data nor errno.  */
void ncx_fresh_pages_prepare (struct ncx_site *site,
                              const struct ncx_nest *nest, const int64_t *args,
                              int64_t work);

#endif
