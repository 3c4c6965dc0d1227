/* Making a signal that some ranks receive, each in its own time, reach all
   ranks once and at the same place in the program.  */

#ifndef NCX_MPI_POLLS_H
#define NCX_MPI_POLLS_H

#include <signal.h>
#include <stdbool.h>

/* Do all ranks get the signal that INFO describes at the same place?  They do
   if they agreed on it, or if the program sent it to itself.  */
bool ncx_signal_is_common (const siginfo_t *info);

/* Is it this rank's late copy of a signal that all have had already?  True at
   most once for each.  */
bool ncx_signal_take_if_late (int number);

/* Keep the signal that INFO describes until all ranks can take it.  Any thread
   or handler may call the three functions up to here.  */
void ncx_signal_defer (const siginfo_t *info);

/* Has this rank deferred any?  */
bool ncx_signals_are_deferred (void);

/* Send them to this rank, which is alone.  */
void ncx_signals_release (void);

/* Send all ranks, now, the signals that any has deferred.  Collective.  */
void ncx_signals_settle (void);

/* While a wait drags on: take part if other ranks are agreeing on a place.  */
void ncx_signals_answer (void);

/* Leave no message about signals on its way.  Collective.  */
void ncx_signals_finish (void);

#endif
