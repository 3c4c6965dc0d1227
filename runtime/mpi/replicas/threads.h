/* The threads that the program and its libraries start.

   They run on every rank, and nothing is spread until the main thread has
   joined them all.  Ranks then compare the memory that changed meanwhile.  If
   the order of the threads has left its mark, rank 0 goes on alone.  */

#ifndef NCX_MPI_REPLICAS_THREADS_H
#define NCX_MPI_REPLICAS_THREADS_H

#include <stdint.h>

/* Every rank is about to run all of a nest of WORK operations.  If that goes
   on because of threads, rank 0 is better off alone, with all its node's
   cores.  Any thread may call it.  */
void ncx_threads_note_nest (int64_t work);

#endif
