/* A call of a nest, kept so that it can run later and in pieces.

       if (ncx_task_can_join (nest)
           && (task = ncx_task_make (site, binding, kernel, work, box)))
         ...
       ncx_tiles_run (tasks, count, NULL);
       ncx_task_finish (task, results);

   None of it communicates.  The floating-point modes are those of the thread
   that runs the tiles, so tasks must not wait across a change of mode.  */

#ifndef NCX_QUEUE_TASK_H
#define NCX_QUEUE_TASK_H

#include "queue/areas.h"
#include "threads/run.h"

/* At each point X of BOX, an access stays within LENGTH bytes from START plus
   the sum of SLOPE[d] * X[d].  An access has one patch, or a few if its
   subscripts wrap round or are clamped.  Unless it loads from a table or its
   nest is movable or an update, it may share that of a neighbour.  */
struct ncx_patch
{
  int64_t start, length;
  /* Of those, only runs of WIDTH that are STRIDE apart; all if that is 0.  */
  int64_t width, stride;
  /* Its step in the innermost loop, or 0 if more than that and the box's loops
     move it.  */
  int64_t inner_slope;
  int64_t slope[NCX_MAX_BOX_RANK];
  struct ncx_box box;
  struct ncx_extent object; /* It also stays within this.  */
  int access;
  bool write;
};

struct ncx_task
{
  struct ncx_site *site;
  struct ncx_binding binding; /* Of ARGS.  */
  ncx_kernel *kernel;
  struct ncx_run *run;
  int64_t work;       /* Of the whole nest.  */
  struct ncx_box box; /* What is to run.  */
  bool was_tiled;
  /* Its stores start a cache line at each trip X of its innermost loop with
     (X + PHASE) % GRAIN == 0.  GRAIN is 0 if there is no such rule.  */
  int grain, phase;

  struct ncx_patch *patches;
  int patch_count;
  struct ncx_areas areas; /* What BOX touches.  */
  /* By access, with the copy of a vector behind them; or NULL.  */
  int64_t *shifts;
  int64_t args[];
};

/* Can NEST run in tiles with the nests before it?  */
bool ncx_task_can_join (const struct ncx_nest *nest);

/* Can its caller, besides, go on before it has run?  */
bool ncx_task_can_wait (const struct ncx_nest *nest);

/* Copy a call, of which BOX is to be run.  It reads none of the user's memory,
   and makes no safety test.  NULL if an access is unbounded.  */
struct ncx_task *ncx_task_make (struct ncx_site *site,
                                const struct ncx_binding *binding,
                                ncx_kernel *kernel, int64_t work,
                                const struct ncx_box *box);

/* Likewise for all of a call, whose tables of row pointers it does read.  The
   task is good only if nothing is still to be written to those.  */
struct ncx_task *ncx_task_make_whole (struct ncx_site *site,
                                      const struct ncx_binding *binding,
                                      ncx_kernel *kernel, int64_t work);

/* The hull of PATCH over those of its points that are in BOX.  */
struct ncx_extent ncx_patch_hull (const struct ncx_patch *patch,
                                  const struct ncx_box *box);

/* Does PATCH of TASK meet ARRAY?  */
bool ncx_patch_is_in (const struct ncx_task *task,
                      const struct ncx_patch *patch, struct ncx_extent array);

/* Can it be redirected from there to a buffer?  */
bool ncx_patch_can_move (const struct ncx_task *task,
                         const struct ncx_patch *patch,
                         struct ncx_extent array);

/* Have TASK, of which nothing has run, read a copy of VECTOR as it is now. All
   of its patches that meet VECTOR are reads within it, and can move.  */
void ncx_task_copy_vector (struct ncx_task *task, struct ncx_extent vector);

/* Does TASK touch the objects that its patches are clipped to, for all that a
   pointer may lie anywhere?  Ask once its safety test has been passed.  */
bool ncx_task_knows_objects (struct ncx_task *task);

/* Do AREAS write a table behind TASK's subscripts?  */
bool ncx_task_tables_meet (struct ncx_task *task,
                           const struct ncx_areas *areas);

/* The patch that says where TASK is: its largest write, or else read.  NULL if
   it touches nothing.  */
const struct ncx_patch *ncx_task_lead (const struct ncx_task *task);

/* A task for only BOX, a part of TASK's, which is given back once it has
   run.  */
struct ncx_task *ncx_task_borrow (struct ncx_task *task,
                                  const struct ncx_box *box);
void ncx_task_give_back (struct ncx_task *task, struct ncx_task *borrowed);

/* Run PIECE, a part of a tile, as ncx_run_tile does, and spoil its box.  */
void ncx_task_run_tile (const struct ncx_task *task, int thread,
                        struct ncx_piece *piece);

/* The operations in BOX, a part of the nest.  */
int64_t ncx_task_work (const struct ncx_task *task, const struct ncx_box *box);

/* Do ncx_run_finish for a TASK that has run, and free it.  */
void ncx_task_finish (struct ncx_task *task, struct ncx_result *results);

/* Free a TASK of which nothing has run.  */
void ncx_task_cancel (struct ncx_task *task);

#endif
