/* Bounds of a statement's points, and moves between them, worked out on
   polynomials without isl.

   A polynomial is bounded by replacing each counter, innermost first, by the
   limit that its sign calls for.  A move is found by trying all short
   ones.  */

#include "affine/space.h"

#include <stdlib.h>

enum
{
  REACH = 2, /* Of a move, in each counter.  */
  MAX_ROWS = NCX_MAX_BAND + 3 * NCX_MAX_DEPTH + 2
};

struct ncx_index *
ncx_counter_at (const struct ncx_statement *statement, int level)
{
  return statement->loops[level]->trips->counter;
}

void
ncx_counter_limits (const struct ncx_tiling *tiling,
                    const struct ncx_statement *statement, int level,
                    const struct ncx_poly *limits[2])
{
  struct ncx_index *counter = ncx_counter_at (statement, level);
  const struct ncx_poly *trip = ncx_poly_index (counter);
  const struct ncx_poly *reach = ncx_poly_multiply (
      ncx_poly_shift (trip, level == 0 && tiling->plan->spares_last_trip),
      counter->c);
  limits[0] = ncx_poly_from_origins (tiling->plan, trip);
  limits[1] = ncx_poly_from_origins (tiling->plan,
                                     ncx_poly_subtract (counter->b, reach));
}

static int
level_of (const struct ncx_statement *statement, const struct ncx_index *index)
{
  for (int level = 0; level < statement->depth; level++)
    if (ncx_counter_at (statement, level) == index)
      return level;
  return NCX_NONE;
}

bool
ncx_statement_admits (const struct ncx_statement *statement,
                      const struct ncx_poly *poly, bool linearly)
{
  for (int i = 0; poly && i < poly->count; i++)
    if (poly->term[i].index
        && (level_of (statement, poly->term[i].index) == NCX_NONE
            || (linearly && poly->term[i].degree)))
      return false;
  return poly != NULL;
}

static int64_t
coefficient (const struct ncx_poly *poly, const struct ncx_index *index)
{
  int64_t constant = 0;
  ncx_poly_is_constant (ncx_poly_slope (poly, index), &constant);
  return constant;
}

/* A loop with a step is taken to have a trip for each value that it skips.  */

const struct ncx_poly *
ncx_statement_bound (const struct ncx_tiling *tiling,
                     const struct ncx_statement *statement,
                     const struct ncx_poly *poly, bool upper)
{
  for (int level = statement->depth - 1; level >= 0; level--)
    {
      struct ncx_index *counter = ncx_counter_at (statement, level);
      const struct ncx_poly *limits[2];
      ncx_counter_limits (tiling, statement, level, limits);
      bool takes_last = (coefficient (poly, counter) > 0) == upper;
      const struct ncx_poly *end = ncx_poly_substitute (
          limits[takes_last], counter, ncx_poly_constant (0));
      poly = ncx_poly_substitute (poly, counter,
                                  ncx_poly_scale (end, takes_last ? 1 : -1));
    }
  return poly;
}

const struct ncx_poly *
ncx_statement_span (const struct ncx_tiling *tiling,
                    const struct ncx_statement *statement,
                    const struct ncx_poly *poly)
{
  return ncx_poly_shift (
      ncx_poly_subtract (ncx_statement_bound (tiling, statement, poly, true),
                         ncx_statement_bound (tiling, statement, poly, false)),
      1);
}

void
ncx_rows_add_source (struct ncx_rows *rows, const struct ncx_tiling *tiling,
                     const struct ncx_statement *statement, int level)
{
  int deepest = 0;
  NCX_FOR_EACH (other, tiling->statements)
    deepest = other->depth > deepest ? other->depth : deepest;
  for (; level < deepest; level++)
    {
      bool is_inside = level < statement->depth;
      if (level > 0)
        NCX_PUSH (rows->all,
                  ncx_poly_constant (is_inside ? statement->first_in[level]
                                               : statement->number));
      NCX_PUSH (rows->all,
                is_inside ? ncx_poly_index (ncx_counter_at (statement, level))
                          : ncx_poly_constant (0));
    }
  NCX_PUSH (rows->all, ncx_poly_constant (statement->number));
}

static bool
next_move (struct ncx_move *move, int depth)
{
  for (int level = 0; level < depth; level++)
    {
      if (++move->by[level] <= REACH)
        return true;
      move->by[level] = -REACH;
    }
  return false;
}

static int64_t
rise_of (const int64_t row[NCX_MAX_DEPTH], const struct ncx_move *move)
{
  int64_t rise = 0;
  for (int level = 0; level < NCX_MAX_DEPTH; level++)
    rise += row[level] * move->by[level];
  return rise;
}

static int
length_of (const struct ncx_move *move)
{
  int length = 0;
  for (int level = 0; level < NCX_MAX_DEPTH; level++)
    length += abs (move->by[level]);
  return length;
}

int64_t
ncx_move_find (const struct ncx_statement *statement,
               const struct ncx_poly *const *rows, int count, int which,
               struct ncx_move *move)
{
  int64_t matrix[MAX_ROWS][NCX_MAX_DEPTH] = { 0 }, least = 0;
  struct ncx_move candidate = { 0 };
  if (ncx_poly_is_invariant (rows[which]))
    return 0;
  for (int level = 0; level < statement->depth; level++)
    {
      candidate.by[level] = -REACH;
      for (int row = 0; row < count; row++)
        matrix[row][level]
            = coefficient (rows[row], ncx_counter_at (statement, level));
    }
  do
    {
      int64_t rise = rise_of (matrix[which], &candidate);
      bool is_better = rise > 0
                       && (!least || rise < least
                           || (rise == least
                               && length_of (&candidate) < length_of (move)));
      for (int row = 0; row < count && is_better; row++)
        is_better = row == which || rise_of (matrix[row], &candidate) == 0;
      if (is_better)
        {
          least = rise;
          *move = candidate;
        }
    }
  while (next_move (&candidate, statement->depth));
  return least;
}

int
ncx_move_innermost (const struct ncx_statement *statement,
                    const struct ncx_rows *rows, struct ncx_move *move)
{
  *move = (struct ncx_move){ 0 };
  for (int row = rows->all.count - 1; row >= 0; row--)
    if (ncx_move_find (statement, rows->all.at, row + 1, row, move))
      return row;
  return NCX_NONE;
}

const struct ncx_poly *
ncx_move_apply (const struct ncx_statement *statement,
                const struct ncx_move *move, const struct ncx_poly *poly)
{
  const struct ncx_poly *change = ncx_poly_constant (0);
  for (int level = 0; level < statement->depth; level++)
    change = ncx_poly_add (
        change, ncx_poly_scale (
                    ncx_poly_slope (poly, ncx_counter_at (statement, level)),
                    move->by[level]));
  return change;
}

const struct ncx_poly *
ncx_poly_in_band (const struct ncx_tiling *tiling,
                  const struct ncx_band *stage,
                  const struct ncx_placed *member, const struct ncx_poly *poly)
{
  const struct ncx_statement *statement = member->statement;
  const struct ncx_poly *rows[NCX_MAX_BAND], *result = poly;
  struct ncx_move move;
  int count = 0, dimensions[NCX_MAX_BAND];
  for (int d = 0; d < stage->rank; d++)
    {
      rows[count] = member->band[d];
      dimensions[count] = d;
      count += ncx_move_find (statement, rows, count + 1, count, &move) > 0;
    }
  if (count < statement->depth)
    return NULL;

  for (int i = 0; i < count; i++)
    {
      if (ncx_move_find (statement, rows, count, i, &move) != 1)
        return NULL;
      const struct ncx_poly *change = ncx_poly_subtract (
          ncx_poly_index (tiling->coordinates[dimensions[i]]), rows[i]);
      result = ncx_poly_add (
          result,
          ncx_poly_multiply (ncx_move_apply (statement, &move, poly), change));
    }
  return result;
}
