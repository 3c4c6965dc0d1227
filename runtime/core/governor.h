/* The governor decides whether an optional way of running some code is worth
   another attempt: sharing it among threads or ranks, testing it, queueing it,
   laying it out, or guessing its results.  Each way has one of these per site.

       if (ncx_governor_allows (&site->sharing, work))
         {
           <share the call>
           ncx_governor_record (&site->sharing, work, spent, plain);
         }
       else
         <run it the plain way>

   Gains and losses go into a balance.  When that is overdrawn, the way rests
   while the plain one does 4 times the lost time's worth of work; then 16, 64
   and 256 times, for as long as the losses go on.  So a way that never pays
   ends up costing under half a per cent, and one that starts to pay is found
   after a delay in proportion to the time that it has been losing.

   WORK is in any unit that grows with the cost of a call.  The governor reads
   no clock, so ranks that pass it the same numbers (counts, a model's times,
   or one rank's times) decide alike.  Any thread may call it; a race only
   loses an entry.  */

#ifndef NCX_CORE_GOVERNOR_H
#define NCX_CORE_GOVERNOR_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts as zeros, which allow everything.  */
struct ncx_governor
{
  _Atomic int64_t rest;    /* Work to do the plain way before an attempt.  */
  _Atomic int64_t balance; /* Nanoseconds won lately.  */
  atomic_int losses;       /* Rests since it last paid well.  */
};

/* May a call of WORK make an attempt?  If not, WORK counts towards the rest.
   A call that is longer than what is left of the rest ends it.  */
bool ncx_governor_allows (struct ncx_governor *governor, int64_t work);

/* An attempt at WORK took SPENT nanoseconds, set-up and tests included, where
   the plain way would have taken PLAIN.  Return whether a rest begins, which
   it never does under NCX_MIN_WORK=0 or -ffast-math.  */
bool ncx_governor_record (struct ncx_governor *governor, int64_t work,
                          int64_t spent, int64_t plain);

/* Likewise for times that come from counts, and so are the same in every run.
   These may begin a rest under -ffast-math too.  */
bool ncx_governor_record_modelled (struct ncx_governor *governor, int64_t work,
                                   int64_t spent, int64_t plain);

/* For a way that is judged by counts: an attempt that cost as much as WORK
   was wasted, so begin a rest.  */
void ncx_governor_back_off (struct ncx_governor *governor, int64_t work);

/* Likewise: the attempts have paid, so forget the earlier losses.  */
void ncx_governor_forgive (struct ncx_governor *governor);

/* Do one or the other, for an attempt at WORK that HAS_PAID or was wasted.  */
void ncx_governor_count (struct ncx_governor *governor, int64_t work,
                         bool has_paid);

/* End the rest and return what was left of it, for the caller to count.  */
int64_t ncx_governor_take_rest (struct ncx_governor *governor);

/* A rough time, in nanoseconds, for OPERATIONS that cannot be measured.  */
static inline int64_t
ncx_governor_estimate (int64_t operations)
{
  return operations / 4;
}

#endif
