/* The clones of a `tasks' block.  An attempt is a slice with one set of
   inputs, so a task whose inputs depend on a branch has an attempt for each
   way.  Threads take the likeliest attempt whose inputs are known, and stop
   those that a branch has ruled out.  */

#ifndef NCX_SPECULATE_FORK_H
#define NCX_SPECULATE_FORK_H

#include "profile/profile.h"
#include "speculate/clone.h"

enum
{
  NCX_MAX_ATTEMPTS = 24
};

struct ncx_fork *ncx_fork_new (void);
void ncx_fork_free (struct ncx_fork *fork);

/* Bracket one execution of the block.  */
void ncx_fork_reset (struct ncx_fork *fork);
void ncx_fork_conclude (struct ncx_fork *fork, struct ncx_line *line);

/* Run attempts in the clone's shelter until none is left or running.  */
void ncx_fork_serve (struct ncx_clone *clone);

/* What ncx_clone_begin and ncx_clone_end do in a block.  */
bool ncx_fork_begin (struct ncx_clone *clone, int slice, uint64_t *values);
_Noreturn void ncx_fork_end (struct ncx_clone *clone,
                             const struct ncx_record *record);

/* The record of attempt NUMBER, if it has one and is of SLICE; else NULL.  */
const struct ncx_record *ncx_fork_record (const struct ncx_fork *fork,
                                          int number, int slice);

#endif
