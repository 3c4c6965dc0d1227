/* Recognise the buffer of a hand-blocked loop as scratch.

   Hand-blocked code copies a tile into a buffer, and then uses the copy:

       for (jj = 0; jj < n; jj += size)
         {
           for (j = 0; jj + j < min (jj + size, n); j++)
             for (k = 0; k < m; k++)
               buffer[j * pitch + k] = ...;
           for (k = 0; k < m; k++)
             for (j = 0; jj + j < min (jj + size, n); j++)
               ... = buffer[j * pitch + k];
         }

   The pitch is unknown, so integer sets cannot show that the writes cover the
   reads.  But the two are alike once their loops are paired.

   The last tile may be short, and leave some of the buffer as the one before
   had it.  So the user's loop runs the last two.  */

#include "analysis/memory/tile-scratch.h"

#include "analysis/trips.h"

/* POLY with the first of the plan's equal minima and maxima for each.  They
   differ only in where they are computed.  */

static const struct ncx_poly *
canonical (const struct ncx_plan *plan, const struct ncx_poly *poly)
{
  const struct ncx_poly *result = poly;
  for (int i = 0; poly && i < poly->count; i++)
    {
      struct ncx_index *index = poly->term[i].index;
      if (!index
          || (index->kind != NCX_AXIS_MIN && index->kind != NCX_AXIS_MAX))
        continue;
      NCX_FOR_EACH (first, plan->indices)
        if (first->kind == index->kind && ncx_polys_equal (first->a, index->a)
            && ncx_polys_equal (first->b, index->b))
          {
            result
                = ncx_poly_substitute (result, index, ncx_poly_index (first));
            break;
          }
    }
  return result;
}

/* The counter of a loop around REFERENCE that does for it what COUNTER does
   for ADDRESS; or NULL.  */

static struct ncx_index *
partner (const struct ncx_plan *plan, const struct ncx_index *counter,
         const struct ncx_poly *address, const struct ncx_reference *reference)
{
  for (const struct ncx_loop *loop = reference->loop; loop;
       loop = loop->parent)
    {
      struct ncx_index *other = loop->trips->counter;
      if (other && ncx_polys_equal (counter->c, other->c)
          && ncx_polys_equal (ncx_poly_slope (address, counter),
                              ncx_poly_slope (reference->address, other))
          && ncx_polys_equal (canonical (plan, counter->b),
                              canonical (plan, other->b)))
        return other;
    }
  return NULL;
}

bool
ncx_references_sweep_alike (const struct ncx_plan *plan,
                            const struct ncx_reference *write,
                            const struct ncx_reference *reference)
{
  if (!ncx_poly_is_affine (write->address)
      || !ncx_polys_equal (write->size, reference->size)
      || !ncx_poly_is_invariant (write->size))
    return false;
  const struct ncx_poly *address = write->address;
  for (const struct ncx_loop *loop = write->loop;
       !ncx_loop_contains (loop, reference->loop); loop = loop->parent)
    {
      struct ncx_index *counter = loop->trips->counter;
      struct ncx_index *other
          = loop->trips->is_exact
                ? partner (plan, counter, write->address, reference)
                : NULL;
      if (!other)
        return false;
      address = ncx_poly_substitute (address, counter, ncx_poly_index (other));
    }
  return ncx_polys_equal (address, reference->address);
}

/* The minimum that ends LOOP, or NULL.  */

static struct ncx_index *
limit_of (const struct ncx_loop *loop)
{
  const struct ncx_poly *last = loop->trips->counter->b;
  for (int i = 0; i < last->count; i++)
    if (last->term[i].index && last->term[i].index->kind == NCX_AXIS_MIN
        && last->term[i].constant == 1 && !last->term[i].degree)
      return last->term[i].index;
  return NULL;
}

bool
ncx_loop_walks_tile (struct ncx_plan *plan, const struct ncx_loop *loop,
                     const struct ncx_poly **room)
{
  const struct ncx_loop *root = plan->body->root;
  struct ncx_index *limit = limit_of (loop), *trip = root->trips->counter;
  if (!limit || !root->trips->is_exact)
    return false;
  const struct ncx_poly *ends[] = { limit->a, limit->b };
  for (int full = 0; full < 2; full++)
    {
      const struct ncx_poly *spare
          = ncx_poly_subtract (ends[!full], ends[full]);
      if (!ncx_poly_is_invariant (
              ncx_poly_substitute (loop->trips->counter->b, limit, ends[full]))
          || !ncx_poly_is_invariant (
              ncx_poly_substitute (spare, trip, ncx_poly_constant (0))))
        continue;
      if (room)
        *room = ncx_poly_substitute (
            spare, trip,
            ncx_poly_shift (
                ncx_poly_invariant (ncx_trips_evaluate (plan->body, root)),
                -2));
      return true;
    }
  return false;
}
