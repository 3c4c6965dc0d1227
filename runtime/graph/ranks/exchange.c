/* The messages of a divided graph: one to each neighbour after each level that
   has written something that the neighbour touches.  */

#include "graph/ranks/ranks.h"
#include "mpi/world/world.h"

/* The values that this rank sends or receives in one call.  */
struct traffic
{
  uint32_t count;
  uint32_t *writes; /* Indices in the border's.  */
  uint32_t *routes; /* Twice the peer, plus one for sending.  */
};

static void
add_value (struct ncx_workshop *shop, struct traffic *all, uint32_t write,
           int peer, bool is_sent)
{
  NCX_RESERVE (shop, all->writes, all->count + 1);
  NCX_RESERVE (shop, all->routes, all->count + 1);
  all->writes[all->count] = write;
  all->routes[all->count++] = 2 * peer + is_sent;
}

static struct traffic
list_traffic (const struct ncx_graph *graph, int call)
{
  const struct ncx_border *border = graph->border;
  struct traffic all = { 0 };
  for (uint32_t at = call ? border->ends[call - 1] : 0;
       at < border->ends[call]; at++)
    {
      const struct ncx_border_write *write = &border->writes[at];
      const uint64_t *sharers = ncx_border_sharers (border, write->cell);
      if (write->rank == graph->rank)
        {
          for (int peer = 0; peer < ncx_world.size; peer++)
            if (peer != graph->rank && ncx_bits_have (sharers, peer))
              add_value (graph->shop, &all, at, peer, true);
        }
      else if (ncx_bits_have (sharers, graph->rank))
        add_value (graph->shop, &all, at, write->rank, false);
    }
  return all;
}

/* The indices of ALL by level, then by route, then as in the source.  */

static uint32_t *
sort_traffic (const struct ncx_graph *graph, const struct traffic *all)
{
  uint32_t *order, *keys;
  NCX_TAKE (graph->shop, order, all->count);
  NCX_TAKE (graph->shop, keys, all->count);
  for (uint32_t i = 0; i < all->count; i++)
    keys[i] = all->routes[order[i] = i];
  ncx_items_sort (graph->shop, order, keys, all->count);
  for (uint32_t i = 0; i < all->count; i++)
    keys[i] = graph->border->writes[all->writes[order[i]]].level;
  ncx_items_sort (graph->shop, order, keys, all->count);
  ncx_workshop_give (graph->shop, keys);
  return order;
}

/* The parcel of ROUTINE's last crossing, which is begun at PART unless it is
   for LEVEL and ROUTE.  */

static struct ncx_parcel *
parcel_for (struct ncx_workshop *shop, struct ncx_routine *routine,
            uint32_t level, uint32_t route, struct iovec *part)
{
  uint32_t pauses = routine->pause_count;
  uint32_t count = pauses ? routine->pauses[pauses - 1].end : 0;
  struct ncx_crossing wanted
      = { (int)(route / 2), route % 2, { .parts = part } };
  if (!pauses || routine->pauses[pauses - 1].level != level)
    NCX_RESERVE (shop, routine->pauses, ++routine->pause_count);
  else if (routine->crossings[count - 1].peer == wanted.peer
           && routine->crossings[count - 1].is_sent == wanted.is_sent)
    return &routine->crossings[count - 1].parcel;
  NCX_RESERVE (shop, routine->crossings, count + 1)[count] = wanted;
  routine->pauses[routine->pause_count - 1]
      = (struct ncx_pause){ level, count + 1 };
  return &routine->crossings[count].parcel;
}

static void
connect_routine (struct ncx_graph_plan *plan, int call)
{
  const struct ncx_graph *graph = &plan->graph;
  struct traffic all = list_traffic (graph, call);
  uint32_t *order = sort_traffic (graph, &all);
  struct iovec *parts;
  NCX_TAKE (&plan->shop, parts, all.count);
  for (uint32_t i = 0; i < all.count; i++)
    {
      const struct ncx_border_write *write
          = &graph->border->writes[all.writes[order[i]]];
      int scale = ncx_cell_sheet (graph, write->cell)->scale;
      size_t slot = plan->slots[write->cell];
      struct ncx_parcel *parcel
          = parcel_for (&plan->shop, &plan->routines[call], write->level,
                        all.routes[order[i]], &parts[i]);
      parts[i] = (struct iovec){ plan->stores[scale] + (slot << scale),
                                 1U << scale };
      parcel->count++;
      parcel->bytes += 1 << scale;
    }
  ncx_workshop_give (&plan->shop, order);
  ncx_workshop_give (&plan->shop, all.writes);
  ncx_workshop_give (&plan->shop, all.routes);
}

void
ncx_graph_plan_connect (struct ncx_graph_plan *plan)
{
  for (int call = 0; call < plan->graph.call_count; call++)
    connect_routine (plan, call);
}

void
ncx_routine_exchange (const struct ncx_routine *routine, uint32_t pause)
{
  const struct ncx_member *member = routine->call->member;
  ncx_message_blame (ncx_member_file (member), member->line);
  for (uint32_t at = pause ? routine->pauses[pause - 1].end : 0;
       at < routine->pauses[pause].end; at++)
    {
      const struct ncx_crossing *crossing = &routine->crossings[at];
      if (crossing->is_sent)
        ncx_message_send (&crossing->parcel, crossing->peer);
      else
        ncx_message_receive (&crossing->parcel, crossing->peer);
    }
  ncx_message_wait ();
}
