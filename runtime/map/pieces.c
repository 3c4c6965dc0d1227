/* Running a nest out of core, in pieces whose footprints in mapped files fit
   NCX_MEMORY.

   Boxes are halved until each is light, which means that it touches a small
   fraction of the budget, and are then packed into pieces.  So a pass over 1
   GB with a budget of 64 MB takes at least 16 pieces.  A piece runs once the
   next is known, so that reading that one can overlap it (resident.c).  */

#include "map/pieces.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "footprint/footprint.h"
#include "map/resident.h"

/* A light box adds at most this fraction of the budget to what one of its
   points needs.  */
enum
{
  LIGHT_FRACTION = 4
};

struct piece
{
  struct ncx_box *boxes;
  int64_t count, capacity;
  struct ncx_spots spots;
  size_t first_weight; /* That of its first box.  */
};

struct walk
{
  struct ncx_binding *binding;
  struct ncx_line *line;
  ncx_piece_runner *run;
  void *data;
  size_t budget, light; /* In granules.  */
};

/* These belong to the one thread that is walking.  */
static atomic_bool walking;
static struct piece ready, filling;
static struct ncx_spots touched; /* By the box that was weighed last.  */
static uint32_t box_stamp, piece_stamp = 1;

/* Note the offsets from LOW up to HIGH, which may stick out of MAPPING.  */

static void
note_run (const struct ncx_mapping *mapping, int64_t low, int64_t high,
          bool write)
{
  high = high < (int64_t)mapping->size ? high : (int64_t)mapping->size;
  for (int64_t k = low > 0 ? low / NCX_GRANULE : 0; k * NCX_GRANULE < high;
       k++)
    if (mapping->granules[k].seen != box_stamp)
      {
        mapping->granules[k].seen = box_stamp;
        ncx_spots_add (&touched, (struct ncx_spot){ (uintptr_t)mapping->base
                                                        + k * NCX_GRANULE,
                                                    write });
      }
}

/* Note SPAN's first RANK repeats from the offset START.  WIDTH[R] is the
   length of the first R, and the first DENSE leave no granule out.  */

static void
note_repeats (const struct ncx_mapping *mapping, const struct ncx_span *span,
              const int64_t *width, int dense, int rank, int64_t start,
              bool write)
{
  if (rank == dense)
    {
      note_run (mapping, start, start + width[rank], write);
      return;
    }

  struct ncx_repeat repeat = span->repeat[rank - 1];
  int64_t before = -start - width[rank - 1];
  for (int64_t k = before > 0 ? before / repeat.stride : 0;
       k < repeat.count && start + k * repeat.stride < (int64_t)mapping->size;
       k++)
    note_repeats (mapping, span, width, dense, rank - 1,
                  start + k * repeat.stride, write);
}

static void
note_span (const struct ncx_span *span, bool write)
{
  int64_t width[NCX_SPAN_RANK + 1] = { span->size };
  int dense = 0;

  for (int d = 0; d < span->rank; d++)
    {
      struct ncx_repeat repeat = span->repeat[d];
      width[d + 1] = width[d] + (repeat.count - 1) * repeat.stride;
      dense += dense == d && repeat.stride - width[d] < NCX_GRANULE;
    }
  for (const struct ncx_mapping *it = ncx_mappings; it; it = it->next)
    note_repeats (it, span, width, dense, span->rank,
                  span->start - (uintptr_t)it->base, write);
}

static void
note_accesses (struct ncx_binding *binding, const struct ncx_box *box,
               int wanted_flags)
{
  const struct ncx_access *accesses
      = NCX_TABLE (binding->nest, struct ncx_access, accesses);
  struct ncx_footprint footprint;

  for (int k = 0; k < binding->nest->accesses.count; k++)
    if ((accesses[k].flags & (NCX_ACCESS_WRITE | NCX_ACCESS_HOISTED))
            == wanted_flags
        && accesses[k].group == NCX_NONE)
      {
        ncx_footprint_find (binding, k, box, &footprint);
        for (int s = 0; s < footprint.count; s++)
          note_span (&footprint.spans[s], wanted_flags);
      }
}

/* Set TOUCHED to the granules that BOX may touch, and count them.  Writes come
   first, since a granule is noted once.  */

static size_t
weigh (const struct walk *walk, const struct ncx_box *box)
{
  box_stamp++;
  touched.count = 0;
  note_accesses (walk->binding, box, NCX_ACCESS_WRITE);
  note_accesses (walk->binding, box, 0);
  return touched.count;
}

/* What no cutting of BOX would save, as far as its ends show.  */

static size_t
weigh_point (const struct walk *walk, const struct ncx_box *box)
{
  struct ncx_box first = *box, last = *box;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    {
      first.end[d] = first.first[d] + 1;
      last.first[d] = last.end[d] - 1;
    }

  size_t a = weigh (walk, &first), b = weigh (walk, &last);
  return a > b ? a : b;
}

static int64_t
length_of (const struct ncx_box *box, int d)
{
  return box->end[d] - box->first[d];
}

static struct ncx_box
half_of (struct ncx_box box, int d, bool upper)
{
  *(upper ? &box.first[d] : &box.end[d])
      = box.first[d] + length_of (&box, d) / 2;
  return box;
}

/* The dimension whose halving helps most or, of equals, the longest.  Only
   halving the outermost keeps the points in order.  */

static int
choose_cut (const struct walk *walk, const struct ncx_box *box)
{
  size_t least = SIZE_MAX;
  int best = 0;

  for (int d = 0; d < NCX_MAX_BOX_RANK; d++)
    if (length_of (box, d) > 1)
      {
        if (walk->binding->nest->flags
            & (NCX_NEST_ORDERED | NCX_NEST_WAVEFRONT))
          return d;
        struct ncx_box half = half_of (*box, d, true);
        size_t weight = weigh (walk, &half);
        if (weight < least
            || (weight == least && length_of (box, d) > length_of (box, best)))
          {
            least = weight;
            best = d;
          }
      }
  return best;
}

static void
note_writes (const struct ncx_spots *spots)
{
  for (size_t k = 0; k < spots->count; k++)
    {
      struct ncx_granule *granule = ncx_spot_granule (spots->items[k]);
      if (granule && spots->items[k].written)
        granule->written = true;
    }
}

/* Run the piece that is ready, and let the one being filled take its place. */

static void
advance (const struct walk *walk)
{
  struct piece done = ready;

  if (done.spots.count > 0)
    {
      ncx_resident_admit (&done.spots);
      note_writes (&done.spots);
      ncx_profile_count (walk->line, NCX_COUNT_PIECES, 1);
    }
  if (filling.spots.count <= walk->budget)
    ncx_resident_read_ahead (&filling.spots);
  ncx_mapping_unlock ();
  if (done.count > 0)
    walk->run (walk->data, done.boxes, done.count);
  ncx_mapping_lock ();

  done.count = done.spots.count = 0;
  ready = filling;
  filling = done;
  piece_stamp++;
}

static size_t
count_unlisted (void)
{
  size_t count = 0;

  for (size_t k = 0; k < touched.count; k++)
    count += ncx_spot_granule (touched.items[k])->listed != piece_stamp;
  return count;
}

static void
list_touched (void)
{
  for (size_t k = 0; k < touched.count; k++)
    {
      struct ncx_granule *granule = ncx_spot_granule (touched.items[k]);
      if (granule && granule->listed != piece_stamp)
        {
          granule->listed = piece_stamp;
          ncx_spots_add (&filling.spots, touched.items[k]);
        }
    }
}

/* Add BOX, which was weighed last.  Boxes that are over the budget because of
   what they have in common still share a piece, and so can share threads.  */

static void
pack (const struct walk *walk, const struct ncx_box *box)
{
  size_t weight = filling.spots.count + count_unlisted ();

  if (filling.count > 0 && weight > walk->budget
      && weight > filling.first_weight + walk->light)
    advance (walk);
  if (filling.count == 0)
    filling.first_weight = touched.count;
  if (filling.count == filling.capacity)
    {
      filling.capacity = 2 * filling.capacity + 8;
      filling.boxes
          = ncx_reallocate (filling.boxes, filling.capacity, sizeof *box);
    }
  filling.boxes[filling.count++] = *box;
  list_touched ();
}

static bool
is_light (const struct walk *walk, const struct ncx_box *box)
{
  if (weigh (walk, box) <= walk->light || ncx_box_points (box) == 1)
    return true;

  size_t most = weigh_point (walk, box) + walk->light;
  return weigh (walk, box) <= most;
}

static void
add_box (const struct walk *walk, struct ncx_box box)
{
  while (!is_light (walk, &box))
    {
      int d = choose_cut (walk, &box);
      add_box (walk, half_of (box, d, false));
      box = half_of (box, d, true);
    }
  pack (walk, &box);
}

void
ncx_pieces_run (struct ncx_binding *binding, struct ncx_line *line,
                const struct ncx_box *boxes, int64_t count,
                ncx_piece_runner *run, void *data)
{
  if (!ncx_map_is_over_budget || atomic_exchange (&walking, true))
    {
      run (data, boxes, count);
      return;
    }

  size_t budget = ncx_map_budget / NCX_GRANULE;
  struct walk walk
      = { binding, line, run, data, budget, budget / LIGHT_FRACTION + 1 };
  ncx_mapping_lock ();
  for (int64_t k = 0; k < count; k++)
    add_box (&walk, boxes[k]);
  advance (&walk);
  advance (&walk);
  ncx_mapping_unlock ();
  walking = false;
}
