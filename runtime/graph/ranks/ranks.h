/* A graph that is divided among ranks.

   Each trip has a rank, and so has each sum, whose terms that rank adds in
   order; a trip that adds on both sides of the cut runs on both.  Each rank
   inspects only its own trips if it can (partial.c), and otherwise all cut the
   whole graph by its clusters (divide.c).
   A rank stores only what its trips touch, and always has that current,
   because whoever writes a shared variable sends it to the others.  */

#ifndef NCX_GRAPH_RANKS_RANKS_H
#define NCX_GRAPH_RANKS_RANKS_H

#include "graph/layout/target.h"
#include "mpi/world/message.h"

/* A level of a call leaves a shared variable with a new value.  */
struct ncx_border_write
{
  uint32_t scalar, level;
  int rank;
};

struct ncx_border
{
  uint64_t *stored;  /* The scalars that this rank's trips write.  */
  uint64_t *shared;  /* The scalars that other ranks touch too.  */
  uint32_t *before;  /* By word of SHARED: how many are in earlier words.  */
  uint64_t *sharers; /* For each of those scalars, a set of ranks.  */
  size_t set_words;
  /* In the order of the source, which unlike scalars is the same on all ranks.
     Those of call K end at ENDS[K].  */
  struct ncx_border_write *writes;
  uint32_t *ends;
};

/* The number of a shared SCALAR among those.  */
static inline size_t
ncx_border_index (const struct ncx_border *border, uint32_t scalar)
{
  return border->before[scalar / 64]
         + __builtin_popcountll (border->shared[scalar / 64]
                                 & ((UINT64_C (1) << scalar % 64) - 1));
}

static inline uint64_t *
ncx_border_sharers (const struct ncx_border *border, uint32_t scalar)
{
  return border->sharers
         + ncx_border_index (border, scalar) * border->set_words;
}

/* One message.  */
struct ncx_crossing
{
  int peer;
  bool is_sent;
  struct ncx_message message;
};

/* The ranks that run one trip.  */
struct ncx_runners
{
  int count;
  int ranks[NCX_MAX_WIDTH];
};

/* Does only the home of REF's scalar add to it?  */
static inline bool
ncx_reference_is_gathered (const struct ncx_graph_loop_call *call,
                           const struct ncx_reference *ref)
{
  return call->kind == NCX_CALL_SUMS && ref->uses & NCX_OPERAND_SUM;
}

static inline void
ncx_runners_add (struct ncx_runners *runners, int rank)
{
  for (int i = 0; i < runners->count; i++)
    if (runners->ranks[i] == rank)
      return;
  runners->ranks[runners->count++] = rank;
}

static inline void
ncx_runners_find (struct ncx_runners *runners, const struct ncx_graph *graph,
                  const struct ncx_graph_loop_call *call, uint32_t trip)
{
  runners->count = 0;
  if (call->kind == NCX_CALL_SUMS)
    {
      NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
        if (ref->uses & NCX_OPERAND_SUM)
          ncx_runners_add (runners, graph->homes[*scalar] - 1);
    }
  else if (graph->owners)
    ncx_runners_add (runners, graph->owners[call->positions[trip]]);
  if (!runners->count)
    ncx_runners_add (runners, ncx_span_holder (call->total, graph->rank_count,
                                               ncx_trip_number (call, trip)));
}

enum
{
  /* The home of a written scalar that is no sum and in no cluster, until it is
     touched.  */
  NCX_HOMELESS = UINT16_MAX
};

/* border.c: given the homes, find the border and each call's own trips and
   cut.  In a partial graph that is what this rank sends.  */
void ncx_graph_find_border (struct ncx_graph *graph);

/* divide.c.  */

/* Can the values of GRAPH, whose areas are known, be exchanged?  */
bool ncx_graph_may_divide (const struct ncx_graph *graph);

/* Fill in the owners of GRAPH's clusters from its links, which are used up.
   In a partial graph that is collective.  */
void ncx_graph_find_owners (struct ncx_graph *graph);

/* Then give each written scalar the home that its cluster has.  */
void ncx_graph_find_homes (struct ncx_graph *graph);

/* Operations in one step, roughly: for a rank that runs it whole, in the
   exchanges of all ranks, and in what each must do however many they are.  */
struct ncx_step_costs
{
  int64_t work, traffic, fixed;
};

struct ncx_step_costs ncx_graph_estimate (const struct ncx_graph *graph);
bool ncx_graph_division_pays (const struct ncx_graph *graph);

/* gather.c: as ncx_graph_plan_gather for all of AREA, in a rescue.  The other
   ranks may have freed its memory.  */
void ncx_graph_gather_on_rank_0 (const struct ncx_graph_plan *plan,
                                 const struct ncx_graph_area *area);

/* neighbours.c: how ranks that have each inspected a span of the trips learn
   which others concern them.  None of it communicates.  */

/* RUNNER's trip, the TRIP of the loop of CALL, has USES for a scalar.  */
struct ncx_notice
{
  int to; /* First, for ncx_collective_route.  */
  uint16_t runner, call;
  uint32_t trip;
  uint16_t uses, scale;
  uintptr_t address; /* 0 if the trip is for TO to inspect.  */
};

/* They are from malloc.  */
struct ncx_notices
{
  struct ncx_notice *all;
  int64_t count, room;
};

/* Give each sum of a partial GRAPH the home that its address has.  */
void ncx_graph_home_by_address (struct ncx_graph *graph);

/* Then add to NOTICES what the other ranks must hear of GRAPH's trips.  It
   fails if that is more work than inspecting them all.  */
void ncx_graph_give_notice (const struct ncx_graph *graph,
                            struct ncx_notices *notices);

/* Likewise in a graph with owners, for all uses of the scalars in a set.  */
void ncx_graph_give_notice_of (const struct ncx_graph *graph,
                               const uint64_t *scalars,
                               struct ncx_notices *notices);

/* Given the NOTICES for this rank, which are used up, add to REPLIES the trips
   that ranks must inspect.  */
void ncx_graph_reply (const struct ncx_graph *graph,
                      struct ncx_notices *notices,
                      struct ncx_notices *replies);

/* elements.c.  */

/* A written area, seen as an array.  */
struct ncx_element_array
{
  uintptr_t origin, stride;
  int64_t count;
  uint32_t first;  /* The number of its first element, from 1.  */
  bool is_scratch; /* It is too small to tell where a trip belongs.  */
};

/* The arrays are from malloc.  */
struct ncx_elements
{
  struct ncx_element_array *arrays; /* By area.  */
  uint32_t count;
  uint32_t *positions; /* By element.  */
  uint16_t *owners;    /* By position.  */
};

static inline const struct ncx_element_array *
ncx_elements_array (const struct ncx_elements *elements,
                    const struct ncx_graph_loop_call *call,
                    const struct ncx_reference *ref)
{
  return &elements->arrays[call->spans[ref->operand].area];
}

static inline uint32_t
ncx_element_at (const struct ncx_element_array *array, uintptr_t address)
{
  return array->first + (uint32_t)((address - array->origin) / array->stride);
}

/* By area, what a sample of GRAPH's trips says of its stride; 0 if nothing. */
int64_t *ncx_elements_find_strides (const struct ncx_graph *graph);

/* Given the STRIDES that all ranks have found, fill in arrays and count.  */
void ncx_elements_number (struct ncx_elements *elements,
                          const struct ncx_graph *graph,
                          const int64_t *strides);

/* Make GRAPH's links those between the elements that its trips couple.  */
void ncx_elements_link (const struct ncx_elements *elements,
                        struct ncx_graph *graph);

/* Give the positions of their elements to GRAPH's trips, which must still have
   their scratch; and to its written scalars.  */
void ncx_elements_place_trips (const struct ncx_elements *elements,
                               struct ncx_graph *graph);
void ncx_elements_place_scalars (const struct ncx_elements *elements,
                                 struct ncx_graph *graph);

enum
{
  NCX_MEMBER_WORDS = 64
};

/* Sets of offsets within any element of an array.  Large ones wrap round.  */
struct ncx_member_uses
{
  uint64_t wired[NCX_MEMBER_WORDS], written[NCX_MEMBER_WORDS];
};

/* By area, those of GRAPH.  */
struct ncx_member_uses *
ncx_elements_find_uses (const struct ncx_elements *elements,
                        const struct ncx_graph *graph);

/* partial.c: the steps between which ranks communicate.  */

/* What a rank knows of a step between them.  The arrays are from malloc.  */
struct ncx_own_trips
{
  struct ncx_graph_loop_call *calls;
  int call_count;
  /* By call and operand, over all ranks once they have been joined.  */
  struct ncx_extent *hulls;
  size_t hull_count;
  struct ncx_notices notices, replies;
  /* The ranks have set out to keep their spans, or they deal the trips.  */
  bool keeps_span, is_dealt;
  struct ncx_elements elements; /* Only if they deal them.  */
  void *outbox;                 /* Likewise.  */
};

/* Record this rank's span of each of COUNT CALLS in GRAPH, and its hulls.  */
void ncx_own_trips_record (struct ncx_own_trips *own, struct ncx_graph *graph,
                           const struct ncx_graph_loop_call *calls, int count);

/* Given the hulls, find GRAPH's areas and kinds.  */
void ncx_own_trips_analyse (const struct ncx_own_trips *own,
                            struct ncx_graph *graph);

/* dealing.c, and collective: given the kinds in GRAPH, find the elements and
   the notices, and replace the span by the trips that this rank runs.  */
void ncx_own_trips_deal (struct ncx_own_trips *own, struct ncx_graph *graph);

/* Given the kinds in GRAPH and the replies, make it afresh from the own trips
   and those that the replies name, and find its border.  */
void ncx_own_trips_widen (struct ncx_own_trips *own, struct ncx_graph *graph);

void ncx_own_trips_release (struct ncx_own_trips *own);

#endif
