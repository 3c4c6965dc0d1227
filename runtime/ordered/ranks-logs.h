/* Giving every rank the log of a tail that all of them repeat.  */

#ifndef NCX_ORDERED_RANKS_LOGS_H
#define NCX_ORDERED_RANKS_LOGS_H

#include "ordered/chunk.h"

/* ROOT has COUNT RECORDS in a row.  The others have one for all those trips,
   and get in it what their work has logged for the tail.  Collective.  */
void ncx_logs_broadcast (struct ncx_chunk_record *records, int count,
                         int root);

#endif
