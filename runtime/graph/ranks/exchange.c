/* The messages of a divided graph: one to each neighbour after each level that
   has written something that the neighbour touches.  */

#include "graph/ranks/ranks.h"

/* The values that this rank sends or receives in one call.  */
struct traffic
{
  uint32_t count;
  uint32_t *writes; /* Indices in the border's.  */
  uint32_t *routes; /* Twice the peer, plus one for sending.  */
};

static void
add_value (struct ncx_arena *arena, struct traffic *all, uint32_t write,
           int peer, bool is_sent)
{
  NCX_RESERVE (arena, all->writes, all->count + 1);
  NCX_RESERVE (arena, all->routes, all->count + 1);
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
      const uint64_t *sharers = ncx_border_sharers (border, write->scalar);
      if (write->rank == graph->rank)
        {
          for (size_t word = 0; word < border->set_words; word++)
            for (uint64_t bits = sharers[word]; bits; bits &= bits - 1)
              {
                int peer = (int)word * 64 + __builtin_ctzll (bits);
                if (peer != graph->rank)
                  add_value (graph->arena, &all, at, peer, true);
              }
        }
      else if (ncx_bits_have (sharers, graph->rank))
        add_value (graph->arena, &all, at, write->rank, false);
    }
  return all;
}

/* The indices of ALL by level, then by route, then as in the source.  Partial
   graphs do not have the same trips, but they do have the same addresses, so
   they go by scale and address instead.  */

static uint32_t *
sort_traffic (const struct ncx_graph *graph, const struct traffic *all)
{
  uint32_t *order, *keys;
  NCX_TAKE (graph->arena, order, all->count);
  NCX_TAKE (graph->arena, keys, all->count);
  for (uint32_t i = 0; i < all->count; i++)
    keys[i] = graph->border->writes[all->writes[order[i] = i]].scalar;
  if (graph->is_partial)
    ncx_items_sort (graph->arena, order, keys, all->count);
  for (uint32_t i = 0; i < all->count; i++)
    {
      uint32_t scalar = graph->border->writes[all->writes[order[i]]].scalar;
      keys[i] = all->routes[order[i]] * NCX_SCALES
                + ncx_scalar_sheet (graph, scalar)->scale;
    }
  ncx_items_sort (graph->arena, order, keys, all->count);
  for (uint32_t i = 0; i < all->count; i++)
    keys[i] = graph->border->writes[all->writes[order[i]]].level;
  ncx_items_sort (graph->arena, order, keys, all->count);
  ncx_arena_give (graph->arena, keys);
  return order;
}

/* The message of SCHEDULE's last crossing, which is begun at VECTOR unless it
   is for LEVEL and ROUTE.  */

static struct ncx_message *
message_for (struct ncx_arena *arena, struct ncx_layout_schedule *schedule,
             uint32_t level, uint32_t route, struct iovec *iovec)
{
  uint32_t pauses = schedule->pause_count;
  uint32_t count = pauses ? schedule->pauses[pauses - 1].end : 0;
  struct ncx_crossing wanted
      = { (int)(route / 2), route % 2, { .iovecs = iovec } };
  if (!pauses || schedule->pauses[pauses - 1].level != level)
    NCX_RESERVE (arena, schedule->pauses, ++schedule->pause_count);
  else if (schedule->crossings[count - 1].peer == wanted.peer
           && schedule->crossings[count - 1].is_sent == wanted.is_sent)
    return &schedule->crossings[count - 1].message;
  NCX_RESERVE (arena, schedule->crossings, count + 1)[count] = wanted;
  schedule->pauses[schedule->pause_count - 1]
      = (struct ncx_pause){ level, count + 1 };
  return &schedule->crossings[count].message;
}

static void
connect_schedule (struct ncx_graph_plan *plan, int call)
{
  const struct ncx_graph *graph = &plan->graph;
  struct traffic all = list_traffic (graph, call);
  uint32_t *order = sort_traffic (graph, &all);
  struct iovec *iovecs;
  NCX_TAKE (&plan->arena, iovecs, all.count);
  for (uint32_t i = 0; i < all.count; i++)
    {
      const struct ncx_border_write *write
          = &graph->border->writes[all.writes[order[i]]];
      int scale = ncx_scalar_sheet (graph, write->scalar)->scale;
      size_t slot = plan->slots[write->scalar];
      struct ncx_message *message
          = message_for (&plan->arena, &plan->schedules[call], write->level,
                         all.routes[order[i]], &iovecs[i]);
      iovecs[i] = (struct iovec){ plan->stores[scale] + (slot << scale),
                                  1U << scale };
      message->count++;
      message->bytes += 1 << scale;
    }
  ncx_arena_give (&plan->arena, order);
  ncx_arena_give (&plan->arena, all.writes);
  ncx_arena_give (&plan->arena, all.routes);
}

void
ncx_graph_plan_connect (struct ncx_graph_plan *plan)
{
  for (int call = 0; call < plan->graph.call_count; call++)
    connect_schedule (plan, call);
}

void
ncx_layout_schedule_exchange (const struct ncx_layout_schedule *schedule,
                              uint32_t pause)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  ncx_message_blame (ncx_graph_loop_file (graph_loop), graph_loop->line);
  for (uint32_t at = pause ? schedule->pauses[pause - 1].end : 0;
       at < schedule->pauses[pause].end; at++)
    {
      const struct ncx_crossing *crossing = &schedule->crossings[at];
      if (crossing->is_sent)
        ncx_message_send (&crossing->message, crossing->peer);
      else
        ncx_message_receive (&crossing->message, crossing->peer);
    }
  ncx_message_wait ();
}
