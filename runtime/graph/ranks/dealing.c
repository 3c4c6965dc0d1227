/* Dealing out the trips of a poorly numbered graph, of which each rank has
   recorded a span.  The trips of a span lie all over such a graph, so a rank
   cannot keep its own.

   1. The ranks gather the links between elements (elements.c), and each lines
      them up and cuts them as it would clusters.  That gives all the same
      owners.
   2. Each sends the numbers of its trips to the ranks that run them.
   3. They gather the places that a trip touches in an element of another
      rank's, and give notice of all that their spans do there (neighbours.c).
      Any other place is touched only by its owner.

   All of it is collective.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "core/range.h"
#include "graph/ranks/ranks.h"
#include "mpi/world/collective.h"

/* Replace the *COUNT ITEMS of SIZE bytes by those of all ranks.  */

static void *
gather (const struct ncx_graph *graph, void *items, size_t *count, size_t size)
{
  size_t starts[graph->rank_count + 1];
  ncx_graph_meet (graph);
  ncx_graph_line_up (*count, starts);
  char *all = ncx_arena_take (graph->arena, starts[graph->rank_count], size);
  if (*count)
    memcpy (all + starts[graph->rank] * size, items, *count * size);
  ncx_arena_give (graph->arena, items);
  ncx_graph_meet (graph);
  ncx_graph_share (all, starts, size);
  *count = starts[graph->rank_count];
  return all;
}

static void
join_strides (const void *graph, void *into, const void *later)
{
  int64_t *strides = into;
  for (int i = 0; i < ((const struct ncx_graph *)graph)->area_count; i++)
    strides[i] = ncx_gcd (strides[i], ((const int64_t *)later)[i]);
}

static void
find_elements (struct ncx_elements *elements, const struct ncx_graph *graph)
{
  int64_t *strides = ncx_elements_find_strides (graph);
  ncx_graph_meet (graph);
  ncx_collective_reduce (strides, graph->area_count * sizeof *strides,
                         join_strides, graph);
  ncx_elements_number (elements, graph, strides);
}

static void
join_uses (const void *graph, void *into, const void *later)
{
  struct ncx_member_uses *uses = into;
  const struct ncx_member_uses *others = later;
  for (int i = 0; i < ((const struct ncx_graph *)graph)->area_count; i++)
    for (int word = 0; word < NCX_MEMBER_WORDS; word++)
      {
        uses[i].wired[word] |= others[i].wired[word];
        uses[i].written[word] |= others[i].written[word];
      }
}

/* Give up if a member is wiring in one element and written in any.  Which trip
   read the wiring is not recorded, so no rank could be told of the two.  */

static void
check_wiring (const struct ncx_elements *elements,
              const struct ncx_graph *graph)
{
  struct ncx_member_uses *uses = ncx_elements_find_uses (elements, graph);
  ncx_graph_meet (graph);
  ncx_collective_reduce (uses, graph->area_count * sizeof *uses, join_uses,
                         graph);
  for (int i = 0; i < graph->area_count; i++)
    for (int word = 0; word < NCX_MEMBER_WORDS; word++)
      if (uses[i].wired[word] & uses[i].written[word])
        ncx_arena_fail (graph->arena, NCX_FALLBACK_OVERLAP, 0, 0);
}

/* Give the ELEMENTS their positions and owners, and likewise GRAPH.  */

static void
partition (struct ncx_elements *elements, struct ncx_graph *graph)
{
  size_t count = elements->count + (size_t)1;
  ncx_elements_link (elements, graph);
  graph->links
      = gather (graph, graph->links, &graph->link_count, sizeof *graph->links);
  elements->positions = ncx_allocate (count, sizeof *elements->positions);
  for (uint32_t element = 0; element < count; element++)
    elements->positions[element] = element;
  graph->cluster_count = elements->count;
  ncx_graph_line_up_clusters (graph, true, elements->positions, count);
  ncx_elements_place_trips (elements, graph);
  ncx_elements_place_scalars (elements, graph);
  graph->owners = elements->owners
      = ncx_allocate (count, sizeof *elements->owners);
  ncx_graph_find_owners (graph);
  ncx_arena_give (graph->arena, graph->links);
  ncx_graph_find_homes (graph);
}

struct assignment
{
  int to; /* First, for ncx_collective_route.  */
  uint32_t trip;
};

/* A pass over this rank's span.  */
struct dealer
{
  const struct ncx_graph *graph;
  struct ncx_own_trips *own;
  uint16_t *owners;          /* By element.  */
  uint64_t *border;          /* The scalars that are in PLACES.  */
  struct ncx_extent *places; /* That others than their owners touch.  */
  size_t place_count;
};

/* List the places that TRIP's RUNNERS touch and do not alone own.  */

static void
list_places (struct dealer *dealer, const struct ncx_graph_loop_call *call,
             uint32_t trip, const struct ncx_runners *runners)
{
  const struct ncx_graph *graph = dealer->graph;
  NCX_FOR_EACH_VARIABLE (ref, scalar, call, trip)
    {
      if (ncx_reference_is_gathered (call, ref))
        continue;
      uintptr_t address = ncx_scalar_address (graph, *scalar);
      uint32_t element = ncx_element_at (
          ncx_elements_array (&dealer->own->elements, call, ref), address);
      if ((runners->count == 1 && dealer->owners[element] == runners->ranks[0])
          || ncx_bits_have (dealer->border, *scalar))
        continue;
      ncx_bits_add (dealer->border, *scalar);
      NCX_RESERVE (graph->arena, dealer->places, dealer->place_count + 1);
      dealer->places[dealer->place_count++]
          = (struct ncx_extent){ address, address + (1U << ref->scale) };
    }
}

/* Returns the set of the trips of CALL's whole loop that this rank runs.  */

static uint64_t *
deal_call (struct dealer *dealer, const struct ncx_graph_loop_call *call)
{
  const struct ncx_graph *graph = dealer->graph;
  struct ncx_runners runners;
  uint64_t *trips;
  int64_t count = 0, room = 0;
  NCX_TAKE (graph->arena, trips, call->total / 64 + 1);
  struct assignment *all = dealer->own->outbox;
  for (uint32_t trip = 0; trip < call->count; trip++)
    {
      uint32_t number = ncx_trip_number (call, trip);
      ncx_runners_find (&runners, graph, call, trip);
      list_places (dealer, call, trip, &runners);
      if (count + runners.count > room)
        all = dealer->own->outbox = ncx_reallocate (
            all, room += call->count + runners.count, sizeof *all);
      for (int i = 0; i < runners.count; i++)
        if (runners.ranks[i] == graph->rank)
          ncx_bits_add (trips, number);
        else
          all[count++] = (struct assignment){ runners.ranks[i], number };
    }
  ncx_graph_meet (graph);
  all = dealer->own->outbox = ncx_collective_route (all, &count, sizeof *all);
  for (int64_t i = 0; i < count; i++)
    ncx_bits_add (trips, all[i].trip);
  return trips;
}

/* Make those of CALL the TRIPS in a set.  */

static void
take_trips (struct ncx_graph_loop_call *call, const uint64_t *trips)
{
  size_t words = call->total / 64 + 1, count = 0;
  for (size_t word = 0; word < words; word++)
    count += __builtin_popcountll (trips[word]);
  call->numbers
      = ncx_reallocate (call->numbers, count + 1, sizeof *call->numbers);
  call->count = 0;
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t bits = trips[word]; bits; bits &= bits - 1)
      call->numbers[call->count++] = word * 64 + __builtin_ctzll (bits);
}

void
ncx_own_trips_deal (struct ncx_own_trips *own, struct ncx_graph *graph)
{
  struct ncx_elements *elements = &own->elements;
  find_elements (elements, graph);
  check_wiring (elements, graph);
  partition (elements, graph);

  struct dealer dealer = { .graph = graph, .own = own };
  uint64_t *trips[graph->call_count];
  NCX_TAKE (graph->arena, dealer.border, graph->scalar_count / 64);
  NCX_TAKE (graph->arena, dealer.owners, elements->count + (size_t)1);
  for (uint32_t element = 1; element <= elements->count; element++)
    dealer.owners[element] = elements->owners[elements->positions[element]];
  for (int k = 0; k < graph->call_count; k++)
    trips[k] = deal_call (&dealer, &graph->calls[k]);

  dealer.places = gather (graph, dealer.places, &dealer.place_count,
                          sizeof *dealer.places);
  for (size_t i = 0; i < dealer.place_count; i++)
    ncx_graph_mark (graph, dealer.places[i], dealer.border);
  ncx_graph_give_notice_of (graph, dealer.border, &own->notices);
  for (int k = 0; k < own->call_count; k++)
    take_trips (&own->calls[k], trips[k]);
}
