/* The order in which the processors take the blocks: that of the text, as far
   as the jumps allow, with each loop in one piece.

   In `if (c) { a[i] = 0; break; }' the store is not in the natural loop, yet
   it happens in that round.  So a cycle also has the blocks that its loop
   surrounds in the text.  */

#include "lockstep/stages.h"

struct sorter
{
  struct ncx_lockstep *lockstep;
  int *rank;      /* In the text.  All arrays are by the old order.  */
  bool **members; /* For a header.  */
  bool *is_placed;
  NCX_VECTOR (struct ncx_block *) placed;
};

static void *
per_block (const struct sorter *sorter, size_t size)
{
  return ncx_arena_allocate ((size_t)sorter->lockstep->body->blocks.count
                             * size);
}

/* Are all the blocks that jump forwards to BLOCK in SET?  */

static bool
follows_only (const struct ncx_block *block, const bool *set)
{
  NCX_FOR_EACH (from, block->predecessors)
    if (from->order >= 0 && from->order < block->order && !set[from->order])
      return false;
  return true;
}

static int
last_rank (const struct sorter *sorter, const struct ncx_loop *loop)
{
  int last = 0;
  NCX_FOR_EACH (block, sorter->lockstep->body->blocks)
    if (ncx_loop_contains (loop, block->loop) && block->ops.count
        && sorter->rank[block->order] > last)
      last = sorter->rank[block->order];
  return last;
}

static bool
is_surrounded (const struct sorter *sorter, const struct ncx_block *block,
               const bool *members, int last)
{
  const struct ncx_loop *own = block->loop;
  if (block != own->header && members[own->header->order])
    return true;
  return block->order && follows_only (block, members)
         && block != ncx_loop_latch (own)
         && (sorter->rank[block->order] < last
             || (!block->ops.count && block != own->header));
}

static bool *
find_members (const struct sorter *sorter, const struct ncx_loop *loop)
{
  bool *members = per_block (sorter, sizeof (bool));
  bool is_cycle = ncx_lockstep_in_body (sorter->lockstep, loop->header);
  int last = last_rank (sorter, loop);
  NCX_FOR_EACH (block, sorter->lockstep->body->blocks)
    members[block->order]
        = ncx_loop_contains (loop, block->loop)
          || (is_cycle && is_surrounded (sorter, block, members, last));
  return members;
}

/* An empty block was put wherever GCC liked, so it goes as soon as it can.  */

static int
urgency (const struct sorter *sorter, const struct ncx_block *block)
{
  return block->ops.count ? sorter->rank[block->order] : -1;
}

static struct ncx_block *
next_block (const struct sorter *sorter, const bool *members)
{
  struct ncx_block *best = NULL;
  NCX_FOR_EACH (block, sorter->lockstep->body->blocks)
    if (members[block->order] && !sorter->is_placed[block->order]
        && follows_only (block, sorter->is_placed)
        && (!best || urgency (sorter, block) < urgency (sorter, best)))
      best = block;
  return best;
}

/* Place BLOCK and, if it is a header, all its members.  */

static void
place (struct sorter *sorter, struct ncx_block *block)
{
  const bool *members = sorter->members[block->order];
  sorter->is_placed[block->order] = true;
  NCX_PUSH (sorter->placed, block);
  if (!members)
    return;

  struct ncx_lockstep_cycle *cycle = NCX_NEW (struct ncx_lockstep_cycle);
  if (ncx_lockstep_in_body (sorter->lockstep, block))
    NCX_PUSH (sorter->lockstep->cycles, cycle);
  for (struct ncx_block *next; (next = next_block (sorter, members));)
    place (sorter, next);
  cycle->header = block;
  cycle->last = sorter->placed.at[sorter->placed.count - 1];
}

void
ncx_lockstep_order_blocks (struct ncx_lockstep *lockstep)
{
  struct ncx_body *body = lockstep->body;
  struct sorter sorter = { .lockstep = lockstep };
  sorter.rank = per_block (&sorter, sizeof (int));
  sorter.members = (bool **)per_block (&sorter, sizeof (bool *));
  sorter.is_placed = per_block (&sorter, sizeof (bool));
  NCX_FOR_EACH (block, body->function->blocks)
    if (block->copy)
      sorter.rank[block->copy->order]
          = lockstep->source.layout.at[block->order];
  NCX_FOR_EACH (loop, body->loops)
    sorter.members[loop->header->order] = find_members (&sorter, loop);

  place (&sorter, body->root->header);
  NCX_FOR_EACH (block, sorter.placed)
    {
      block->order = block_index;
      body->blocks.at[block_index] = block;
    }
}
