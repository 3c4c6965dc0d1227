/* The way out, for a program whose ranks cannot be kept alike: rank 0 takes
   all data and goes on as a plain process, on the cores of its node.

   MPI is stopped and the other ranks exit with 0, which leaves the job's
   status to rank 0.  Ranks that waited for that status would need a message,
   and a process can end in ways that send none: by exec, by a signal, or on
   another thread.  */

#ifndef NCX_MPI_ALONE_H
#define NCX_MPI_ALONE_H

/* Go on alone, with a note that says WHY.  It returns on rank 0 only, with
   ncx_world.size at 1 and the table of arrays empty.  Collective: ranks must
   be at the same step, but need not be at the same call.  */
void ncx_alone_begin (const char *why);

/* Do so if any rank gives a reason WHY, which may be NULL, or has requested
   it.  Collective; it may meet ncx_alone_begin on other ranks.  */
void ncx_alone_vote (const char *why);

/* The last steps of going on alone: gather the arrays, and stop MPI.  */
void ncx_alone_take_over (const char *why);

/* Ask to go on alone at the next vote: when the last thread is joined, or when
   the arguments of a nest are compared.  Any thread or handler of any rank
   may. WHY must last.  */
void ncx_alone_request (const char *why);

/* The reason of this rank's first request, or NULL.  */
const char *ncx_alone_requested (void);

#endif
