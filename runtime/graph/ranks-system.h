/* The sweeps that are spread over ranks together.

   Every element that they write has a home.  A trip runs at the home of each
   element that it may write, so nothing is ever sent back, and the terms of a
   scatter-add are added where and in the order that they belong.  Trips are
   put into phases, before each of which the values that it reads across the
   cut are sent.  All ranks work all of this out alike, with no messages.  */

#ifndef NCX_GRAPH_RANKS_SYSTEM_H
#define NCX_GRAPH_RANKS_SYSTEM_H

#include "graph/ranks-homes.h"
#include "graph/ranks-trace.h"
#include "mpi/message.h"

/* One message.  */
struct ncx_crossing
{
  uint32_t phase;
  int peer;
  bool is_sent;
  struct ncx_parcel parcel;
};

/* This rank's part of a sweep.  */
struct ncx_rank_part
{
  uint32_t phase_count;           /* Zero if the sweep is not spread.  */
  uint32_t *trips;                /* By phase, and then in loop order.  */
  uint32_t *ends;                 /* Of each phase's trips.  */
  struct ncx_crossing *crossings; /* By phase.  */
  int64_t crossing_count;
  bool is_independent; /* Its trips may run in any order.  */

  /* The same on all ranks.  */
  int64_t span; /* Operations that the slowest rank takes, with messages.  */
  int64_t cut;  /* Trips that touch the homes of several ranks.  */
  uint64_t digest;
};

/* The calls of one sweep that have the same count and keys.  */
struct ncx_rank_sweep
{
  struct ncx_rank_sweep *next;
  const struct ncx_sweep *sweep;
  struct ncx_sweep_trace trace;
  struct ncx_rank_part part;
  bool is_wired;    /* It has index tables; others only follow those.  */
  bool is_spread;   /* It counts in the partition.  */
  int64_t arrivals; /* The system's, when it was last called.  */
  int64_t epoch;    /* When its wiring was last compared.  */
  int64_t keys[];
};

struct ncx_rank_system
{
  struct ncx_rank_sweep *members; /* Oldest first.  */
  struct ncx_homes *homes;
  int64_t elements; /* Of all the homes.  */
};

#define NCX_FOR_EACH_SPREAD(member, system)                                   \
  for (struct ncx_rank_sweep *member = (system)->members; member;             \
       member = member->next)                                                 \
    if (member->is_spread)

/* The homes of what TRACK touches at ADDRESS, or NULL.  */
static inline struct ncx_homes *
ncx_rank_system_homes (const struct ncx_rank_system *system,
                       const struct ncx_track *track, uintptr_t address)
{
  return track->homes ? track->homes
                      : ncx_homes_around (system->homes, address);
}

/* The steps of planning.  Choose the members to spread, and list the arrays
   that they write; false if there are none, or too many elements.  */
bool ncx_rank_system_survey (struct ncx_rank_system *system);
/* Give every written element its home.  */
void ncx_rank_system_partition (struct ncx_rank_system *system);
/* Fill in MEMBER's part.  */
void ncx_rank_part_make (const struct ncx_rank_system *system,
                         struct ncx_rank_sweep *member);
/* Leaves zeros.  */
void ncx_rank_part_release (struct ncx_rank_part *part);

#endif
