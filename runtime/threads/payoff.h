/* Backing off when sharing a nest among threads loses time, as it does when
   the nest is small or when other processes hold the cores.  */

#ifndef NCX_THREADS_PAYOFF_H
#define NCX_THREADS_PAYOFF_H

#include "core/site.h"

/* Should this call, of WORK operations, be shared?  */
bool ncx_payoff_allows (struct ncx_payoff *payoff, int64_t work);

/* A shared call of WORK operations took ELAPSED nanoseconds, and would have
   taken about ALONE on one thread.  The caller holds the pool.  */
void ncx_payoff_record (struct ncx_payoff *payoff, int64_t work,
                        int64_t elapsed, int64_t alone);

#endif
