/* The graph of a system: a vertex for each element, with the work of the trips
   that write it first, and edges to what else those trips touch.  */

#include <stdlib.h>

#include "core/fatal.h"
#include "graph/ranks-cut.h"
#include "graph/ranks-system.h"
#include "mpi/world.h"

enum
{
  /* What one trip assigns stays together, unless that chains all trips.  */
  MAX_UNITED = 64
};

struct builder
{
  const struct ncx_rank_system *system;
  struct ncx_cut_graph graph;
};

/* The vertex of one occurrence, or NCX_NONE.  */

static inline int32_t
vertex_of (const struct ncx_rank_system *system, const struct ncx_track *track,
           int64_t occurrence)
{
  uintptr_t address = ncx_track_address (track, occurrence);
  const struct ncx_homes *homes
      = ncx_rank_system_homes (system, track, address);
  return homes ? (int32_t)(homes->first + ncx_homes_element (homes, address))
               : NCX_NONE;
}

static int32_t
first_written (const struct ncx_rank_system *system,
               const struct ncx_sweep_trace *trace, int64_t trip)
{
  NCX_FOR_EACH_TRACK (track, trace)
  if (ncx_track_writes (track)
      && ncx_track_start (track, trip) < ncx_track_start (track, trip + 1))
    return vertex_of (system, track, ncx_track_start (track, trip));
  return NCX_NONE;
}

/* Writes through an index table are edges, as those of a scatter-add are.  */

static bool
binds (const struct ncx_track *track)
{
  return ncx_track_writes (track) && !track->addresses;
}

static void
weigh_trips (struct builder *builder, const struct ncx_rank_sweep *member)
{
  const struct ncx_sweep_trace *trace = &member->trace;
  for (int64_t trip = 0; trip < trace->trips; trip++)
    {
      int32_t anchor = first_written (builder->system, trace, trip);
      if (anchor == NCX_NONE)
        continue;
      builder->graph.weights[anchor] += member->sweep->cost;
      NCX_FOR_EACH_TRACK (track, trace)
      for (int64_t k = ncx_track_start (track, trip);
           binds (track) && k < ncx_track_start (track, trip + 1); k++)
        ncx_cut_graph_unite (&builder->graph, anchor,
                             vertex_of (builder->system, track, k),
                             MAX_UNITED);
    }
}

/* Until it has a home, a written element belongs to rank 0.  */

static void
mark_written (struct builder *builder, const struct ncx_track *track)
{
  struct ncx_homes *homes = track->homes;
  for (int64_t k = 0; k < track->count; k++)
    {
      uintptr_t address = ncx_track_address (track, k);
      int64_t last = ncx_homes_element (homes, address + track->size - 1);
      int64_t first = ncx_homes_element (homes, address);
      for (int64_t at = first; at <= last; at++)
        {
          homes->owners[at] = 0;
          if (at != first)
            ncx_cut_graph_unite (&builder->graph,
                                 (int32_t)(homes->first + first),
                                 (int32_t)(homes->first + at), MAX_UNITED);
        }
    }
}

static void
connect_trips (struct builder *builder, const struct ncx_sweep_trace *trace)
{
  for (int64_t trip = 0; trip < trace->trips; trip++)
    {
      int32_t anchor = first_written (builder->system, trace, trip);
      if (anchor == NCX_NONE)
        continue;
      NCX_FOR_EACH_TRACK (track, trace)
      for (int64_t k = ncx_track_start (track, trip);
           track->travels && k < ncx_track_start (track, trip + 1); k++)
        {
          int32_t vertex = vertex_of (builder->system, track, k);
          if (vertex != NCX_NONE && vertex != anchor)
            ncx_cut_graph_connect (&builder->graph, anchor, vertex);
        }
    }
}

static void
add_vertices (struct builder *builder)
{
  const struct ncx_rank_system *system = builder->system;
  for (struct ncx_homes *homes = system->homes; homes; homes = homes->next)
    {
      homes->owners = ncx_allocate ((size_t)homes->count, sizeof (int32_t));
      for (int64_t at = 0; at < homes->count; at++)
        homes->owners[at] = NCX_NONE;
    }
  NCX_FOR_EACH_SPREAD (member, system)
  {
    weigh_trips (builder, member);
    NCX_FOR_EACH_TRACK (track, &member->trace)
    if (ncx_track_writes (track))
      mark_written (builder, track);
  }
  for (struct ncx_homes *homes = system->homes; homes; homes = homes->next)
    for (int64_t at = 0; at < homes->count; at++)
      builder->graph.weights[homes->first + at] += homes->owners[at] == 0;
}

void
ncx_rank_system_partition (struct ncx_rank_system *system)
{
  struct builder builder
      = { system, ncx_cut_graph_new ((int32_t)system->elements) };
  int32_t *parts = ncx_allocate ((size_t)system->elements, sizeof *parts);
  add_vertices (&builder);
  NCX_FOR_EACH_SPREAD (member, system)
  connect_trips (&builder, &member->trace);
  ncx_cut_graph_divide (&builder.graph, ncx_world.size, parts);
  for (struct ncx_homes *homes = system->homes; homes; homes = homes->next)
    for (int64_t at = 0; at < homes->count; at++)
      if (homes->owners[at] != NCX_NONE)
        homes->owners[at] = parts[homes->first + at];
  free (parts);
  ncx_cut_graph_release (&builder.graph);
}
