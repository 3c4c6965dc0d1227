/* Finding out that ranks have diverged, and where.

   Each rank hashes the collective steps that it takes, and tags its messages
   with the hash.  Ranks that diverge therefore stall, and a stalled rank
   sends its recent steps to the next rank, which looks for the first that
   differs from its own.  If any two ranks differ then two neighbours do.

   A token passed between neighbours every INTERVAL steps keeps them close
   enough for that step to be in both histories.  */

#include "mpi/world/private.h"

#include <stdio.h>

#include "mpi/rescue.h"
#include "mpi/polls.h"
#include "mpi/world/vote.h"

enum
{
  INTERVAL = 1024,
  HISTORY = 4 * INTERVAL,
  /* A rank has diverged if it spends this many times as long between two steps
     as its neighbour did, and some seconds more.  */
  SLOWEST_PACE = 8,
  SPARE_SECONDS = 3
};

/* Step N is at index N % HISTORY.  */
struct history
{
  uint64_t count;
  uint64_t hash[HISTORY];
  uint32_t time[HISTORY]; /* In whole seconds.  */
};

struct place
{
  const char *file;
  int line;
  bool exact; /* Otherwise it is the last place known.  */
};

/* The first step that differs, and where the sender took it.  */
struct divergence
{
  uint64_t step;
  char place[NCX_PLACE_SIZE];
};

static struct history own;
static struct place places[HISTORY], last_place;
static uint64_t hash;
static uint64_t tag_blocks; /* Of NCX_TAGS_PER_STEP tags; the first is ours. */

static MPI_Request tokens[4];
static int token_count;

static struct history question; /* MPI may read it until it is received.  */
static struct history other;    /* The last question that came.  */
static uint64_t asked_until;
static MPI_Request question_request = MPI_REQUEST_NULL;

static int
neighbour (int offset)
{
  return (ncx_world.rank + ncx_world.size + offset) % ncx_world.size;
}

void
ncx_steps_start (void)
{
  int *highest, found;

  ncx_world_check (
      MPI_Comm_get_attr (ncx_world.comm, MPI_TAG_UB, &highest, &found),
      "asking for the highest tag");
  tag_blocks = (uint64_t)*highest / NCX_TAGS_PER_STEP;
  ncx_vote_start ();
}

uint64_t
ncx_steps_hash (void)
{
  return hash;
}

int
ncx_world_tag (void)
{
  uint64_t block = 1 + ((hash >> 32) * (tag_blocks - 1) >> 32);

  return (int)block * NCX_TAGS_PER_STEP;
}

static void
record (uint64_t digest, const char *file, int line)
{
  hash = (hash ^ digest) * 0x9e3779b97f4a7c15U + 1;
  hash ^= hash >> 29;
  if (file)
    last_place = (struct place){ file, line, true };
  else
    last_place.exact = false;
  places[own.count % HISTORY] = last_place;
  own.time[own.count % HISTORY] = (uint32_t)(ncx_coarse_clock () / 1000000000);
  own.hash[own.count++ % HISTORY] = hash;
}

/* Wait for the last tokens, and pass the next.  */

static void
pass_tokens (void)
{
  ncx_world_wait (token_count, tokens, 0);
  token_count = 0;
  for (int side = -1; side <= 1; side += 2)
    {
      ncx_world_check (MPI_Irecv (NULL, 0, MPI_BYTE, neighbour (side),
                                  ncx_world_tag (), ncx_world.comm,
                                  &tokens[token_count++]),
                       "checking that ranks agree");
      ncx_world_check (MPI_Isend (NULL, 0, MPI_BYTE, neighbour (side),
                                  ncx_world_tag (), ncx_world.comm,
                                  &tokens[token_count++]),
                       "checking that ranks agree");
    }
}

void
ncx_world_step (uint64_t digest, const char *file, int line)
{
  if (ncx_world.size == 1)
    return;

  ncx_vote_withdraw ();
  if (own.count % INTERVAL == INTERVAL - 1)
    {
      record (0, NULL, 0);
      pass_tokens ();
    }
  record (digest, file, line);
  if (!ncx_rescue_point)
    ncx_rescue_note_change ();
  ncx_faults_forget ();
}

void
ncx_steps_restart (void)
{
  hash = own.count = token_count = 0;
  record (UINT64_MAX, NULL, 0);
}

static void
describe (const struct place *place, char text[NCX_PLACE_SIZE])
{
  if (!place->file)
    snprintf (text, NCX_PLACE_SIZE, "at an unknown line");
  else if (place->line == 0)
    snprintf (text, NCX_PLACE_SIZE, "at %s", place->file);
  else
    snprintf (text, NCX_PLACE_SIZE, "%s %s:%d", place->exact ? "at" : "after",
              place->file, place->line);
}

void
ncx_steps_describe (char place[NCX_PLACE_SIZE])
{
  describe (&(struct place){ last_place.file, last_place.line, false }, place);
}

void
ncx_steps_ask (void)
{
  int sent;

  ncx_world_check (MPI_Test (&question_request, &sent, MPI_STATUS_IGNORE),
                   "comparing ranks");
  if (!sent || asked_until == own.count || ncx_rescue_has_begun ())
    return;

  question = own;
  asked_until = own.count;
  ncx_world_check (MPI_Issend (&question, sizeof question, MPI_BYTE,
                               neighbour (1), NCX_TAG_QUESTION, ncx_world.comm,
                               &question_request),
                   "comparing ranks");
}

bool
ncx_steps_receive (void *data, int size, int from, int tag)
{
  int found;

  ncx_world_check (
      MPI_Iprobe (from, tag, ncx_world.comm, &found, MPI_STATUS_IGNORE),
      "comparing ranks");
  if (found)
    ncx_world_check (MPI_Recv (data, size, MPI_BYTE, from, tag, ncx_world.comm,
                               MPI_STATUS_IGNORE),
                     "comparing ranks");
  return found;
}

/* Set *STEP to the first step at which OTHER differs, if there is one.  */

static bool
find_difference (const struct history *other, uint64_t *step)
{
  uint64_t most = own.count > other->count ? own.count : other->count;
  uint64_t end = own.count + other->count - most;

  for (*step = most > HISTORY ? most - HISTORY : 0; *step < end; ++*step)
    if (own.hash[*step % HISTORY] != other->hash[*step % HISTORY])
      return true;
  return false;
}

static _Noreturn void
report (const struct divergence *divergence)
{
  char place[NCX_PLACE_SIZE], cause[3 * NCX_PLACE_SIZE];

  describe (&places[divergence->step % HISTORY], place);
  snprintf (cause, sizeof cause,
            "ranks diverged: rank %d was %s when rank %d was %s",
            ncx_world.rank, place, neighbour (1), divergence->place);
  ncx_rescue_begin (cause);
}

void
ncx_steps_answer (void)
{
  static struct divergence own_divergence, divergence;
  static MPI_Request request = MPI_REQUEST_NULL;

  /* The last question is kept, since we may not have caught up with it.  */
  ncx_steps_receive (&other, sizeof other, neighbour (-1), NCX_TAG_QUESTION);
  ncx_rescue_answer ();
  if (ncx_rescue_has_begun ())
    return;
  if (request == MPI_REQUEST_NULL
      && find_difference (&other, &own_divergence.step))
    {
      /* A rescue follows, so nobody waits for it.  */
      describe (&places[own_divergence.step % HISTORY], own_divergence.place);
      ncx_world_check (MPI_Isend (&own_divergence, sizeof own_divergence,
                                  MPI_BYTE, neighbour (-1), NCX_TAG_ANSWER,
                                  ncx_world.comm, &request),
                       "comparing ranks");
    }
  if (ncx_steps_receive (&divergence, sizeof divergence, neighbour (1),
                         NCX_TAG_ANSWER))
    report (&divergence);
}

void
ncx_steps_compare_pace (double seconds)
{
  char place[NCX_PLACE_SIZE], cause[2 * NCX_PLACE_SIZE];

  if (other.count <= own.count || other.count - own.count >= HISTORY)
    return;

  uint32_t taken = other.time[own.count % HISTORY]
                   - other.time[(own.count - 1) % HISTORY];
  if (seconds <= (double)SLOWEST_PACE * taken + SPARE_SECONDS)
    return;
  ncx_steps_describe (place);
  snprintf (cause, sizeof cause,
            "ranks diverged: rank %d does not get past the code %s",
            ncx_world.rank, place);
  ncx_rescue_begin (cause);
}

/* MPI must not be left with a question on its way.  Once every rank's own has
   been received, none is.  */

static void
drain_questions (void)
{
  MPI_Request barrier;

  asked_until = own.count;
  ncx_steps_answer ();
  ncx_world_wait (1, &question_request, 0);
  ncx_world_check (MPI_Ibarrier (ncx_world.comm, &barrier), "stopping");
  ncx_world_wait (1, &barrier, 0);
}

/* Return once all ranks have taken the same steps.  */

static void
take_last_step (void)
{
  ncx_signals_finish ();
  ncx_vote_withdraw ();
  record (1, "the end of the program", 0);
  ncx_world_wait (token_count, tokens, 0);
  ncx_world_meet ();
  ncx_world_broadcast (&(char){ 0 }, 1, 0);
}

void
ncx_steps_finish (void)
{
  ncx_rescue_forgo_data ();
  if (ncx_world.size > 1)
    NCX_RESCUABLE (take_last_step ());
  if (ncx_world.size == 1)
    return;
  ncx_vote_finish ();
  drain_questions ();
}
