/* Passing the running values of ordered stages from rank to rank.

   The targets travel as the exclusive or of their present and their first
   contents.  So a byte that no term has changed keeps each rank's own value,
   even if it is stale there, or belongs to a pointer.  */

#include "ordered/ranks-token.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "mpi/world/collective.h"
#include "mpi/world/world.h"

struct ncx_token
{
  const struct ncx_targets *targets;
  int holder;
  int sender; /* If it is on its way to this rank; otherwise NCX_NONE.  */
  struct ncx_message message; /* The results that it carries, and CHANGES.  */
  char *changes;              /* As they last came or went.  */
  /* While it is open, the targets as they were.  Otherwise a spare buffer.  */
  char *before;
};

/* The sums come last among the results.  */

static int
first_carried (const struct ncx_ordered_call *call)
{
  const struct ncx_nest *nest = call->binding.nest;
  const struct ncx_result_rule *rules
      = NCX_TABLE (nest, struct ncx_result_rule, results);
  int first = call->lead_results;
  while (call->flags & NCX_ORDERED_REPEATS_TAIL && first < nest->results.count
         && rules[first].terms == NCX_NONE)
    first++;
  return first;
}

struct ncx_token *
ncx_token_new (struct ncx_ordered_call *call,
               const struct ncx_targets *targets, int holder)
{
  static const struct ncx_targets none;
  struct ncx_token *token = ncx_allocate (1, sizeof *token);
  token->targets = targets ? targets : &none;
  token->holder = holder;
  token->sender = NCX_NONE;
  token->changes = ncx_allocate (token->targets->bytes + 1, 2);
  token->before = token->changes + token->targets->bytes;
  for (int k = first_carried (call); k < call->binding.nest->results.count;
       k++)
    ncx_message_add (&token->message, (uintptr_t)&call->results[k].value,
                     sizeof call->results[k].value);
  if (token->targets->bytes)
    ncx_message_add (&token->message, (uintptr_t)token->changes,
                     token->targets->bytes);
  return token;
}

/* Flip in INTO the bits in which A and B differ.  */

static void
flip_differences (char *restrict into, const char *restrict a,
                  const char *restrict b, int64_t size)
{
#pragma omp simd
  for (int64_t i = 0; i < size; i++)
    into[i] = (char)(into[i] ^ a[i] ^ b[i]);
}

enum step
{
  APPLY_CHANGES, /* BEFORE has the changes that the targets had already.  */
  REMEMBER_TARGETS,
  NOTE_CHANGES
};

static void
for_all_targets (const struct ncx_token *token, enum step step)
{
  int64_t at = 0;
  for (int k = 0; k < token->targets->span_count; k++)
    {
      struct ncx_segment span = token->targets->spans[k];
      char *target = (char *)span.low, *changes = token->changes + at,
           *before = token->before + at;
      int64_t size = span.high - span.low;
      if (step == APPLY_CHANGES)
        flip_differences (target, changes, before, size);
      else if (step == REMEMBER_TARGETS)
        memcpy (before, target, size);
      else
        flip_differences (changes, target, before, size);
      at += size;
    }
}

/* Get the token from FROM, who broadcasts it if IS_BROADCAST.  */

static void
receive (struct ncx_token *token, int from, bool is_broadcast)
{
  memcpy (token->before, token->changes, token->targets->bytes);
  if (is_broadcast)
    ncx_collective_broadcast (&token->message, from);
  else
    ncx_message_receive (&token->message, from);
  ncx_message_wait ();
  for_all_targets (token, APPLY_CHANGES);
}

/* If it is on its way to this rank, wait for it.  */

static void
take (struct ncx_token *token)
{
  if (token->sender != NCX_NONE)
    receive (token, token->sender, false);
  token->sender = NCX_NONE;
}

void
ncx_token_open (struct ncx_token *token)
{
  take (token);
  for_all_targets (token, REMEMBER_TARGETS);
}

void
ncx_token_close (struct ncx_token *token)
{
  for_all_targets (token, NOTE_CHANGES);
}

void
ncx_token_pass (struct ncx_token *token, int to)
{
  if (to == token->holder)
    return;
  if (token->holder == ncx_world.rank)
    {
      take (token);
      ncx_message_post (&token->message, to);
    }
  if (to == ncx_world.rank)
    token->sender = token->holder;
  token->holder = to;
}

void
ncx_token_end (struct ncx_token *token)
{
  take (token);
  ncx_message_drain ();
  receive (token, token->holder, true);
  free (token->message.iovecs);
  free (token->changes);
  free (token);
}
