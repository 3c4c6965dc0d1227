/* Merging the outputs of a graph loop's trips into its results, as the loop
   would have, though the trips run in the layout's order.

       for (c...)                       values   4  1  1  9    of one block
         if (allowed (c) < limit)       stamps   1  1  1  0
           limit = allowed (c);         trips   70 52  8 31    8 wins the tie

   Each block's winner is stamped with its trip, and merged like a piece of a
   nest.  A floating sum without a clause is added up from the log by one
   thread, at a few cycles a term.  */

#include "graph/layout/results.h"

#include "core/range.h"
#include "core/vector-units.h"
#include "graph/layout/target.h"
#include "reduce/merge.h"

enum
{
  AHEAD = 32 /* Terms that are prefetched.  */
};

/* The columns of one result, for one block.  */
struct outputs
{
  const uint64_t *values, *stamps, *restarts;
};

/* A block that has run.  */
struct finished_block
{
  const struct ncx_layout_schedule *schedule;
  const struct ncx_result_rule *rules;
  struct outputs *outputs; /* By result.  */
  const uint32_t *trips;
  const bool *is_repeat;
  int count;
};

/* The lowest number if IS_OUT, else NUMBER.  It has no branch, nor has merit,
   so that loops over them are vectorised.  */

static inline __attribute__ ((always_inline)) int64_t
unless (bool is_out, int64_t number)
{
  return number ^ ((number ^ INT64_MIN) & -(int64_t)is_out);
}

/* A number that is higher for a better VALUE, and the same for equal ones.
   Whatever follows a NaN replaces it, so that is worst.  */

static inline __attribute__ ((always_inline)) int64_t
merit (enum ncx_merge merge, uint64_t value, int64_t flip)
{
  int64_t sign = (int64_t)value >> 63, size = (int64_t)(value & INT64_MAX);
  int64_t real
      = unless (size > INT64_C (0x7ff) << 52, ((size ^ sign) - sign) ^ flip);
  int64_t is_real = -(int64_t)(merge == NCX_MERGE_BEST_REAL);
  int64_t is_integer = ~is_real & -(int64_t)(merge != NCX_MERGE_LAST);
  return (real & is_real) | (((int64_t)value ^ flip) & is_integer);
}

/* What merit takes for RULE.  */

static int64_t
flip_of (const struct ncx_result_rule *rule)
{
  return (rule->take & NCX_LESS ? -1 : 0)
         ^ (rule->merge == NCX_MERGE_BEST_UNSIGNED ? INT64_MIN : 0);
}

/* The highest merit that one of the COUNT elements of OWN has under RULE.  */

NCX_FOR_EACH_VECTOR_UNIT static int64_t
highest_merit (const struct ncx_result_rule *rule, const struct outputs *own,
               int count)
{
  const uint64_t *values = own->values, *stamps = own->stamps;
  int64_t flip = flip_of (rule), best = INT64_MIN;
  if (!stamps)
    for (int i = 0; i < count; i++)
      best = ncx_most (best, merit (rule->merge, values[i], flip));
  else
    for (int i = 0; i < count; i++)
      best = ncx_most (
          best, unless (!stamps[i], merit (rule->merge, values[i], flip)));
  return best;
}

/* The element that wins result K among the trips from FROM on, or NCX_NONE.
   None with less merit than BEST does.  */

static int
find_winner (const struct finished_block *block, int k, int64_t from,
             int64_t best)
{
  const struct ncx_result_rule *rule = &block->rules[k];
  const uint64_t *values = block->outputs[k].values;
  const uint64_t *stamps = block->outputs[k].stamps;
  const uint32_t *trips = block->trips;
  int64_t flip = flip_of (rule);
  uint32_t turn = rule->merge == NCX_MERGE_LAST || rule->take & NCX_EQUAL
                      ? 0
                      : UINT32_MAX;
  /* Among equals the highest TIE wins.  It has the element in its low half. */
  uint64_t tie = 0;
  for (int i = 0, count = block->count; i < count; i++)
    {
      int64_t own = merit (rule->merge, values[i], flip);
      if (own < best || (stamps && !stamps[i]) || trips[i] < from)
        continue;
      uint64_t own_tie = (uint64_t)(trips[i] ^ turn) << 32 | (i + 1);
      tie = own > best || own_tie > tie ? own_tie : tie;
      best = own;
    }
  return (int)(uint32_t)tie - 1;
}

static bool
follows (const struct ncx_result_rule *rule, int leader)
{
  return rule->merge == NCX_MERGE_FOLLOW && rule->leader == leader;
}

/* Let BLOCK's trips from FROM on compete for the stamped result K of ALL.
   Few blocks hold a new best, and vectors tell that of the others.  */

static void
compete (const struct finished_block *block, int k, int64_t from,
         struct ncx_contribution *all)
{
  const struct ncx_result_rule *rule = &block->rules[k];
  int64_t held
      = all[k].result.stamp
            ? merit (rule->merge, all[k].result.value.integer, flip_of (rule))
            : INT64_MIN;
  if (highest_merit (rule, &block->outputs[k], block->count) < held)
    return;
  int winner = find_winner (block, k, from, held);
  if (winner == NCX_NONE)
    return;
  struct ncx_result best
      = { .value.integer = (int64_t)block->outputs[k].values[winner],
          .stamp = block->trips[winner] + 1 };
  if (!ncx_result_merge (rule, &all[k].result, &best))
    return;
  for (int f = 0; f < block->schedule->call->graph_loop->result_count; f++)
    if (follows (&block->rules[f], k))
      all[f].result.value.integer = (int64_t)block->outputs[f].values[winner];
}

static void
note_restarts (const struct finished_block *block, const uint64_t *restarts,
               struct ncx_contribution *into)
{
  for (int i = 0; i < block->count; i++)
    if (restarts[i] && block->trips[i] >= into->restart)
      into->restart = block->trips[i] + 1;
}

static bool
has_last_trip (const struct finished_block *block)
{
  bool has = false;
  for (int i = 0; i < block->count; i++)
    has |= block->trips[i] == block->schedule->call->total - 1;
  return has;
}

/* What every trip sets anew, such as scratch, matters only in the last.  */

static void
add_block (const struct finished_block *block, struct ncx_contribution *all)
{
  int is_last = NCX_NONE;
  for (int k = 0; k < block->schedule->call->graph_loop->result_count; k++)
    {
      enum ncx_merge merge = block->rules[k].merge;
      const struct outputs *own = &block->outputs[k];
      if (merge == NCX_MERGE_LAST && !own->stamps
          && !(is_last
               = is_last == NCX_NONE ? has_last_trip (block) : is_last))
        continue;
      if (merge < NCX_MERGE_SUM)
        ncx_integers_fold (merge, &all[k].result, own->values,
                           block->is_repeat, block->count);
      else if (merge != NCX_MERGE_SUM && merge != NCX_MERGE_FOLLOW)
        compete (block, k, 0, all);
      if (own->restarts)
        note_restarts (block, own->restarts, &all[k]);
    }
}

/* OUTPUTS has room for all results.  */

static struct finished_block
begin_block (const struct ncx_layout_schedule *schedule,
             const struct ncx_trip_block *block, struct outputs *outputs)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  const bool *is_repeat = schedule->tally->is_repeat;
  memset (outputs, 0, graph_loop->result_count * sizeof *outputs);
  return (struct finished_block){ schedule,
                                  ncx_graph_loop_rules (graph_loop),
                                  outputs,
                                  schedule->trips + block->first,
                                  is_repeat ? is_repeat + block->first : NULL,
                                  (int)block->count };
}

/* Tell BLOCK that the output REF is in COLUMN, and return REF's result.  */

static int
enter_output (const struct finished_block *block,
              const struct ncx_reference *ref, const uint64_t *column)
{
  int k = ncx_graph_loop_operands (
              block->schedule->call->graph_loop)[ref->operand]
              .result;
  struct outputs *own = &block->outputs[k];
  *(ref->uses & NCX_OPERAND_VALUE   ? &own->values
    : ref->uses & NCX_OPERAND_STAMP ? &own->stamps
                                    : &own->restarts)
      = column;
  return k;
}

void
ncx_tally_add (const struct ncx_layout_schedule *schedule, int worker,
               const struct ncx_trip_block *block, void *const *columns)
{
  const struct ncx_tally *tally = schedule->tally;
  const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
  struct ncx_contribution *all = tally->contributions + worker * tally->stride;
  struct outputs outputs[schedule->call->graph_loop->result_count];
  struct finished_block finished = begin_block (schedule, block, outputs);
  for (const struct ncx_reference *ref = shape->refs;
       ref != shape->refs + shape->width; ref++)
    {
      if (!(ref->uses & NCX_OPERAND_OUTPUT))
        continue;
      int k = enter_output (&finished, ref, columns[ref->column]);
      if (finished.rules[k].merge == NCX_MERGE_SUM
          && !tally->is_logged[ref->operand])
        ncx_sum_add (&all[k].sum, columns[ref->column], finished.count);
    }
  add_block (&finished, all);
}

void
ncx_tally_begin (const struct ncx_layout_schedule *schedule)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  const struct ncx_tally *tally = schedule->tally;
  for (int worker = 0; worker < tally->worker_count; worker++)
    for (int k = 0; k < graph_loop->result_count; k++)
      tally->contributions[worker * tally->stride + k]
          = (struct ncx_contribution){
              .result
              = ncx_result_empty (&ncx_graph_loop_rules (graph_loop)[k])
            };
}

/* Fold the contributions LATER into INTO, for GRAPH_LOOP.  */

static void
merge_contributions (const void *graph_loop, void *into, const void *later)
{
  const struct ncx_result_rule *rules = ncx_graph_loop_rules (graph_loop);
  int count = ((const struct ncx_graph_loop *)graph_loop)->result_count;
  struct ncx_contribution *own = into;
  const struct ncx_contribution *other = later;
  for (int k = 0; k < count; k++)
    {
      if (rules[k].merge == NCX_MERGE_SUM)
        ncx_sum_merge (&own[k].sum, &other[k].sum);
      else if (ncx_result_merge (&rules[k], &own[k].result, &other[k].result))
        for (int f = 0; f < count; f++)
          if (follows (&rules[f], k))
            own[f].result = other[f].result;
      if (other[k].restart > own[k].restart)
        own[k].restart = other[k].restart;
    }
}

static void
merge_ranks (const struct ncx_graph_loop *graph_loop,
             struct ncx_contribution *all)
{
  ncx_graph_reduce (all, graph_loop->result_count * sizeof *all,
                    merge_contributions, graph_loop);
}

/* A NaN has made result K of ALL forget what came before, so find it again
   among the trips since.  */

static void
compete_again (const struct ncx_layout_schedule *schedule, int k,
               struct ncx_contribution *all)
{
  struct outputs outputs[schedule->call->graph_loop->result_count];
  for (const struct ncx_trip_block *block = schedule->blocks;
       block != schedule->blocks + schedule->block_count; block++)
    {
      const struct ncx_shape *shape = &schedule->call->shapes[block->shape];
      struct finished_block finished = begin_block (schedule, block, outputs);
      const uint64_t *log = schedule->tally->log + block->log;
      for (int i = 0; i < shape->width; i++)
        if (schedule->tally->is_logged[shape->refs[i].operand])
          enter_output (&finished, &shape->refs[i],
                        (log += block->count) - block->count);
      compete (&finished, k, all[k].restart - 1, all);
    }
}

/* Set result K of RESULTS, and its followers, to what they have become since
   their RESTART.  */

static void
take_restarted (const struct ncx_layout_schedule *schedule, bool is_divided,
                int k, int64_t restart, struct ncx_result *results)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  struct ncx_contribution all[graph_loop->result_count];
  memset (all, 0, sizeof all);
  all[k].restart = restart;
  compete_again (schedule, k, all);
  if (is_divided)
    merge_ranks (graph_loop, all);
  for (int f = 0; f < graph_loop->result_count; f++)
    if (f == k || follows (&ncx_graph_loop_rules (graph_loop)[f], k))
      results[f] = all[f].result;
}

static double
add_in_order (const struct ncx_tally *tally, int k, bool is_float, double sum)
{
  const double *log = (const double *)tally->logs;
  const uint32_t *positions = tally->terms[k].positions;
  for (uint32_t i = 0, count = tally->terms[k].count; i < count; i++)
    {
      __builtin_prefetch (&log[positions[i + AHEAD]]);
      sum += log[positions[i]];
      if (__builtin_expect (is_float, false))
        sum = (float)sum;
    }
  return sum;
}

/* Bring RESULTS from their initial values to their final ones, which ALL
   trips give.  */

static void
apply (const struct ncx_layout_schedule *schedule, bool is_divided,
       const struct ncx_contribution *all, struct ncx_result *results)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  const struct ncx_result_rule *rules = ncx_graph_loop_rules (graph_loop);
  for (int k = 0; k < graph_loop->result_count; k++)
    {
      double *sum = &results[k].value.real;
      if (rules[k].merge == NCX_MERGE_SUM)
        *sum = rules[k].take == NCX_SUM_ANY_ORDER
                   ? ncx_sum_total (&all[k].sum, *sum)
                   : add_in_order (schedule->tally, k,
                                   rules[k].take == NCX_SUM_IN_ORDER_AS_FLOAT,
                                   *sum);
      else if (all[k].restart)
        take_restarted (schedule, is_divided, k, all[k].restart, results);
      else if (ncx_result_merge (&rules[k], &results[k], &all[k].result))
        for (int f = 0; f < graph_loop->result_count; f++)
          if (follows (&rules[f], k))
            results[f] = all[f].result;
    }
}

void
ncx_tally_end (const struct ncx_layout_schedule *schedule, bool is_divided,
               struct ncx_result *results)
{
  const struct ncx_graph_loop *graph_loop = schedule->call->graph_loop;
  const struct ncx_tally *tally = schedule->tally;
  struct ncx_contribution *all = tally->contributions;
  for (int worker = 1; worker < tally->worker_count; worker++)
    merge_contributions (graph_loop, all, all + worker * tally->stride);
  if (is_divided)
    merge_ranks (graph_loop, all);
  if (is_divided && tally->has_ordered_sum)
    ncx_graph_share (tally->logs, tally->starts, sizeof *tally->logs);
  apply (schedule, is_divided, all, results);
}
