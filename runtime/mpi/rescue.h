/* Letting rank 0 go on alone after the ranks have diverged, or after another
   rank has crashed in sequential code.  */

#ifndef NCX_MPI_RESCUE_H
#define NCX_MPI_RESCUE_H

#include <stdbool.h>
#include <stdint.h>

/* Where rank 0 resumes.  */
struct ncx_rescue_point
{
  void *registers[5];
};

/* The outermost NCX_RESCUABLE statement that is running, or NULL.  */
extern struct ncx_rescue_point *ncx_rescue_point;

/* Run STATEMENT, which may wait for other ranks but changes no spread data.
   If they never come it is cut short, with rank 0 alone and holding all data.
   For callers in step.  */
#define NCX_RESCUABLE(...)                                                    \
  do                                                                          \
    {                                                                         \
      struct ncx_rescue_point point_, *outer_ = ncx_rescue_point;             \
      if (!__builtin_setjmp (point_.registers))                               \
        {                                                                     \
          ncx_rescue_point = outer_ ? outer_ : &point_;                       \
          __VA_ARGS__;                                                        \
        }                                                                     \
      ncx_rescue_point = outer_;                                              \
    }                                                                         \
  while (0)

/* Spread data are about to change.  Every step outside NCX_RESCUABLE counts as
   such a change too.  Within it, the rest of the statement is not
   rescuable.  */
void ncx_rescue_note_change (void);

/* Take a step, and wait until all ranks have, before a change that costs much
   more.  False if they never come, and rank 0 is now alone.  */
bool ncx_rescue_meet (uint64_t digest, const char *file, int line);

/* The program has ended, so rank 0 will need no data.  */
void ncx_rescue_forgo_data (void);

/* Has a rescue begun?  Steps then say nothing about the program.  */
bool ncx_rescue_has_begun (void);

/* Start a rescue because of CAUSE.  The job ends if it fails.  */
_Noreturn void ncx_rescue_begin (const char *cause);

/* Likewise for a rank other than 0 that has crashed.  It returns if the rescue
   fails, and the other ranks then wait for the caller to end the job.  */
void ncx_rescue_crashed (const char *cause);

/* For a rank whose fault is to end the job: return once all ranks have saved
   their mapped files.  */
void ncx_rescue_files (void);

/* While a wait drags on: join a rescue that another rank has started.  */
void ncx_rescue_answer (void);

/* What a rescue asks of a divided graph (graph/ranks/rescue.c).  */

/* Does this rank's memory lack values that are in the ranks' stores?  */
bool ncx_graph_is_divided (void);

/* Does this rank still have the store of its last call?  */
bool ncx_graph_has_store (void);

/* Give rank 0 all that it lacks.  Collective, for ranks that have their stores
   and have run the same calls.  */
void ncx_graph_hand_over (void);

#endif
