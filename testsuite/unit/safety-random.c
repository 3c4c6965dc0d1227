/* Random nests are run point by point, and what really happens is compared
   with the footprints and the verdicts.  */

#include "footprint/footprint.h"
#include "footprint/safety.h"
#include "support/sketch.h"

enum
{
  NESTS = 20000,
  BASE = 1 << 30, /* Of the imaginary array.  */
  MOST_TOUCHES = 4096,
  TABLE = 64
};

struct touch
{
  int64_t values[16];
  int64_t low, high;
};

static struct touch touches[2][MOST_TOUCHES];
static int touch_count[2];
static int subjects[2]; /* The accesses of the pair.  */
static int8_t table[TABLE];
static bool guard_holds;
static bool plain;       /* The nest has only rectangular loops.  */
static bool meaningless; /* It has an empty range.  */

static struct ncx_form
random_form (int spread, int slope, int axes)
{
  struct ncx_form form = constant (random_in (-spread, spread));
  for (int axis = 0; axis < axes; axis++)
    if (random_in (0, 2))
      form = plus (form, random_in (-slope, slope), axis);
  return form;
}

static void
add_random_axis (int loop)
{
  int earlier = sketch.nest.axes.count;
  enum ncx_axis_kind kind = random_in (NCX_AXIS_RANGE, NCX_AXIS_LOAD_SIGNED);
  struct ncx_form a = random_form (6, 2, earlier);
  if (kind == NCX_AXIS_LOAD_SIGNED)
    add_load (kind, loop,
              line ((intptr_t)&table[TABLE / 2],
                    random_in (-2, 2) * (int)sizeof *table, 0),
              sizeof *table);
  else if (kind == NCX_AXIS_MOD || kind == NCX_AXIS_DIV)
    add_axis (kind, loop, a, constant (random_in (1, 9) * (loop ? 1 : -1)));
  else if (kind == NCX_AXIS_FIT)
    {
      int fit = add_axis (kind, loop, a, constant (random_in (-8, 0)));
      sketch.axes[fit].c = constant (random_in (0, 8));
    }
  else
    {
      int axis = add_axis (kind, loop, a, random_form (6, 1, earlier));
      if (kind == NCX_AXIS_SELECT)
        sketch.axes[axis].c = constant (random_in (0, 1));
    }
}

static int
add_inner_loop (int loop)
{
  int earlier = plain ? 0 : sketch.nest.axes.count;
  int inner = add_axis (NCX_AXIS_LOOP, loop, random_form (1, 1, earlier),
                        random_form (5, 1, earlier));
  sketch.axes[inner].c = constant (random_in (1, 2));
  return inner;
}

static struct ncx_form
random_address (int axes)
{
  static const int scales[] = { 1, 4, 8, 24, 64, 200 };
  struct ncx_form form = constant (BASE + 4 * random_in (-12, 12));
  for (int axis = 0; axis < axes; axis++)
    form = plus (form, random_in (-2, 2) * scales[random_in (0, 5)], axis);
  return form;
}

/* The second access is often a shifted copy of the first, as in a stencil.  */

static void
add_subjects (int outer_loop, int outer_axes, int loop)
{
  struct ncx_form address = random_address (outer_axes);
  struct ncx_form shifted = plus (address, 4 * random_in (-3, 3), NCX_NONE);
  subjects[0] = subjects[1]
      = add_write (outer_loop, address, random_in (1, 8));
  if (random_in (0, 3))
    subjects[1] = add_write (
        loop,
        random_in (0, 1) ? shifted : random_address (sketch.nest.axes.count),
        random_in (1, 8));
}

static void
make_nest (void)
{
  int rank = random_in (1, 2), loop = NCX_NONE;
  plain = random_in (0, 3) == 0;
  begin_sketch (rank, 0);
  for (int k = 0; k < TABLE; k++)
    table[k] = (int8_t)random_in (-6, 6);
  for (int d = 0; d < rank; d++)
    loop = add_loop (loop, random_in (1, 6));

  int outer_loop = loop, outer_axes = rank;
  for (int extra = random_in (0, 3); extra > 0; extra--)
    {
      bool shared = outer_axes == sketch.nest.axes.count && random_in (0, 3);
      if (plain || random_in (0, 2) == 0)
        loop = add_inner_loop (loop);
      else
        add_random_axis (loop);
      if (shared)
        outer_loop = loop, outer_axes++;
    }
  add_subjects (outer_loop, outer_axes, loop);
  add_pair (subjects[0], subjects[1], random_in (0, (1 << rank) - 1));
  add_guard (loop, random_form (3, 2, sketch.nest.axes.count),
             -random_in (0, 30), random_in (0, 30));
}

static int64_t
value_of (struct ncx_form form, const int64_t *values)
{
  int64_t sum = 0;
  for (int k = form.first; k < form.first + form.count; k++)
    sum += sketch.terms[k].constant
           * (sketch.terms[k].axis == NCX_NONE ? 1
                                               : values[sketch.terms[k].axis]);
  return sum;
}

/* One value that AXIS, which is not a loop, may have.  */

static int64_t
draw (const struct ncx_axis *axis, const int64_t *values)
{
  int64_t a = value_of (axis->a, values), b = value_of (axis->b, values);
  int64_t c = value_of (axis->c, values);
  switch (axis->kind)
    {
    case NCX_AXIS_RANGE:
      meaningless |= a > b;
      return a <= b ? random_in ((int)a, (int)b) : a;
    case NCX_AXIS_MOD:
      return a % b;
    case NCX_AXIS_DIV:
      return a / b;
    case NCX_AXIS_MIN:
      return a < b ? a : b;
    case NCX_AXIS_MAX:
      return a > b ? a : b;
    case NCX_AXIS_CHOICE:
      return random_in (0, 1) ? a : b;
    case NCX_AXIS_SELECT:
      return c ? a : b;
    case NCX_AXIS_FIT:
      return b <= a && a <= c ? a : random_in ((int)b, (int)c);
    default:
      return *(int8_t *)value_of (sketch.accesses[axis->access].address,
                                  values);
    }
}

/* Record what happens in the body of LOOP.  False if there is too much.  */

static bool
record (int loop, const int64_t *values)
{
  const struct ncx_guard *guard = &sketch.guards[0];
  if (guard->loop == loop)
    guard_holds
        &= value_of (guard->low, values) <= value_of (guard->value, values)
           && value_of (guard->value, values)
                  <= value_of (guard->high, values);

  for (int side = 0; side < 2; side++)
    {
      const struct ncx_access *access = &sketch.accesses[subjects[side]];
      if (access->loop != loop)
        continue;
      if (touch_count[side] == MOST_TOUCHES)
        return false;
      struct touch *touch = &touches[side][touch_count[side]++];
      memcpy (touch->values, values, sizeof touch->values);
      touch->low = value_of (access->address, values);
      touch->high = touch->low + value_of (access->size, values);
    }
  return true;
}

static bool
simulate (int loop, int64_t *values)
{
  int next = loop + 1;
  for (; next < sketch.nest.axes.count
         && sketch.axes[next].kind != NCX_AXIS_LOOP;
       next++)
    values[next] = draw (&sketch.axes[next], values);
  if (!record (loop, values))
    return false;
  if (next == sketch.nest.axes.count)
    return true;

  const struct ncx_axis *axis = &sketch.axes[next];
  for (values[next] = value_of (axis->a, values);
       values[next] * value_of (axis->c, values) <= value_of (axis->b, values);
       values[next]++)
    if (!simulate (next, values))
      return false;
  return true;
}

static bool
pair_conflicts (void)
{
  uint64_t levels = sketch.pairs[0].levels;
  for (const struct touch *a = touches[0]; a < touches[0] + touch_count[0];
       a++)
    for (const struct touch *b = touches[1]; b < touches[1] + touch_count[1];
         b++)
      if (a->low < b->high && b->low < a->high
          && (levels == 0 || (levels & 1 && a->values[0] != b->values[0])
              || (levels & 2 && a->values[0] == b->values[0]
                  && a->values[1] != b->values[1])))
        return true;
  return false;
}

static bool
span_holds (const struct ncx_span *span, int rank, int64_t offset)
{
  if (rank == 0 || offset < 0)
    return offset >= 0 && offset < span->size;
  struct ncx_span inner = *span;
  inner.rank = rank - 1;
  int64_t width = ncx_span_hull (&inner).high - span->start;
  struct ncx_repeat repeat = span->repeat[rank - 1];
  for (int64_t k = offset < width ? 0 : (offset - width) / repeat.stride;
       k < repeat.count && k * repeat.stride <= offset; k++)
    if (span_holds (span, rank - 1, offset - k * repeat.stride))
      return true;
  return false;
}

static bool
footprint_holds (const struct ncx_footprint *footprint, int64_t byte)
{
  for (int k = 0; k < footprint->count; k++)
    if (span_holds (&footprint->spans[k], footprint->spans[k].rank,
                    byte - (int64_t)footprint->spans[k].start))
      return true;
  return footprint->unbounded;
}

static bool
in_box (const struct touch *touch, const struct ncx_box *box)
{
  return touch->values[0] >= box->first[0] && touch->values[0] < box->end[0];
}

static bool
is_touched (const struct ncx_box *box, int64_t byte)
{
  for (const struct touch *t = touches[1]; t < touches[1] + touch_count[1];
       t++)
    if (in_box (t, box) && t->low <= byte && byte < t->high)
      return true;
  return false;
}

/* Over part of the nest, and half of the time within a small object.  */

static void
check_footprint (struct ncx_binding *binding)
{
  struct ncx_box box = binding->box;
  box.first[0] = random_in (0, (int)box.end[0] - 1);
  box.end[0] = random_in ((int)box.first[0] + 1, (int)box.end[0]);
  int64_t low = 0, high = INT64_MAX;
  if (random_in (0, 1))
    {
      low = BASE - random_in (0, 400), high = BASE + random_in (1, 400);
      anchor (subjects[1], (void *)low, high - low);
    }

  struct ncx_footprint footprint;
  struct ncx_extent hull;
  ncx_footprint_find (binding, subjects[1], &box, &footprint);
  CHECK (ncx_footprint_scan (binding, subjects[1], &box, &hull));
  for (const struct touch *t = touches[1]; t < touches[1] + touch_count[1];
       t++)
    if (in_box (t, &box) && t->low >= low && t->high <= high)
      {
        CHECK (footprint_holds (&footprint, t->low));
        CHECK (footprint_holds (&footprint, t->high - 1));
        CHECK ((int64_t)hull.low <= t->low && t->high <= (int64_t)hull.high);
      }
  for (int k = 0; k < footprint.count; k++)
    {
      struct ncx_extent bytes = ncx_span_hull (&footprint.spans[k]);
      CHECK ((int64_t)bytes.low >= low && (int64_t)bytes.high <= high);
      for (int tries = 0; footprint.exact && tries < 30; tries++)
        {
          int64_t byte = bytes.low + random_bits () % (bytes.high - bytes.low);
          CHECK (footprint_holds (&footprint, byte)
                 == is_touched (&box, byte));
        }
    }
}

static bool
is_accepted (int guards, int pairs)
{
  struct ncx_site site = { 0 };
  struct ncx_binding binding;
  sketch.nest.nest_guard_count = guards;
  sketch.nest.pairs.count = pairs;
  CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
  struct ncx_verdict verdict = ncx_safety_test (&site, &binding, INT32_MAX);
  ncx_binding_release (&binding);
  free (site.cache);
  return verdict.fallback == NCX_FALLBACK_NONE;
}

int
main (int argc, char **argv)
{
  int nests = argc > 1 ? atoi (argv[1]) : NESTS;
  int safe = 0, accepted = 0, good_guards = 0, accepted_guards = 0;
  for (int k = 0; k < nests; k++)
    {
      make_nest ();
      touch_count[0] = touch_count[1] = 0;
      guard_holds = true;
      meaningless = false;
      if (!simulate (NCX_NONE, (int64_t[16]){ 0 }) || meaningless)
        continue;

      bool conflicts = pair_conflicts (), passes = is_accepted (0, 1);
      bool guard_passes = is_accepted (1, 0);
      CHECK (!(passes && conflicts));
      CHECK (guard_holds || !guard_passes);
      CHECK (!plain || guard_passes == guard_holds);
      safe += !conflicts, accepted += passes;
      good_guards += guard_holds, accepted_guards += guard_passes;

      struct ncx_binding binding;
      CHECK (ncx_binding_init (&binding, &sketch.nest, NULL));
      check_footprint (&binding);
      ncx_binding_release (&binding);
    }

  printf ("accepted %d of %d safe pairs and %d of %d true guards\n", accepted,
          safe, accepted_guards, good_guards);
  CHECK (safe > nests / 4 && safe < nests * 3 / 4);
  CHECK (accepted > safe * 0.9 && accepted_guards > good_guards * 0.9);
  return 0;
}
