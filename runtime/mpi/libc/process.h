/* The program's threads, and its `once' statements.  */

#ifndef NCX_MPI_LIBC_PROCESS_H
#define NCX_MPI_LIBC_PROCESS_H

#include <stdbool.h>

/* Might a thread that the program started be running?  */
bool ncx_process_has_threads (void);

/* This thread has been given a made-up result, unless it is on rank 0.  */
void ncx_process_note_misled (void);

/* Is rank 0 in a `once' statement, with the others waiting for it?  */
bool ncx_once_is_running (void);

/* End that statement, and make the others exit with STATUS.  For the main
   thread of rank 0.  */
void ncx_once_exit (int status);

#endif
