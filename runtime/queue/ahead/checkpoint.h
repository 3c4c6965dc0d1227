/* The way back from steps that have run ahead (cycle.c): a copy of the memory
   that they write, and the exception flags that they raise.  */

#ifndef NCX_QUEUE_AHEAD_CHECKPOINT_H
#define NCX_QUEUE_AHEAD_CHECKPOINT_H

#include "core/set.h"

/* It starts as zeros.  The caller fills in ADDRESSES.  */
struct ncx_checkpoint
{
  struct ncx_set addresses;
  char *copy;
  int64_t capacity;
  int old_flags, new_flags;
};

/* Make room for the copy, unless it would take too much of a node's memory,
   which so many PROCESSES share.  */
bool ncx_checkpoint_reserve (struct ncx_checkpoint *checkpoint, int processes);

/* Before the steps run, and after: the program must not see their flags
   yet.  */
void ncx_checkpoint_take (struct ncx_checkpoint *checkpoint);
void ncx_checkpoint_hide_flags (struct ncx_checkpoint *checkpoint);

/* Either the program has made all of the steps, or they are undone.  */
void ncx_checkpoint_commit (const struct ncx_checkpoint *checkpoint);
void ncx_checkpoint_restore (const struct ncx_checkpoint *checkpoint);

/* Free what it has, and zero it.  */
void ncx_checkpoint_release (struct ncx_checkpoint *checkpoint);

#endif
