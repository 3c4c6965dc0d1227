/* A simulated program of two loops finds the way in which its steps are
   fastest, also when that changes, and loses little by looking.  */
/* { dg-unit threads } */

#include "support/check.h"
#include "core/ways.h"

enum
{
  CALLS = 20 /* In a step.  */
};

static struct ncx_rhythm once, often;
static struct ncx_reading machine;
static int64_t readings;
static int64_t call_times[NCX_WAYS];

static struct ncx_reading
meter (bool drains)
{
  (void)drains;
  readings++;
  return machine;
}

static void
restart (int workers, int64_t price, int64_t usual, int64_t plain)
{
  ncx_ways = (struct ncx_ways){ 0 };
  once = often = (struct ncx_rhythm){ 0 };
  machine = (struct ncx_reading){ 1000000000, price, workers, true };
  readings = 0;
  call_times[NCX_WAY_USUAL] = usual;
  call_times[NCX_WAY_PLAIN] = plain;
}

/* The time of COUNT steps, in per cent of that in the way BEST.  */

static int64_t
simulate (int count, enum ncx_way best)
{
  int64_t start = machine.now;
  for (int call = 0; call < count * CALLS; call++)
    {
      enum ncx_way last = ncx_ways.way;
      enum ncx_way way
          = ncx_ways_note (meter, call % CALLS == 7 ? &once : &often, 1000, 0);
      machine.now += call_times[way];
      if (way == NCX_WAY_PLAIN && last != way)
        machine.now += machine.price;
    }
  return (machine.now - start) * 100 / (count * CALLS * call_times[best]);
}

static void
test_launches (void)
{
  restart (64, 0, 50000, 3000000);
  CHECK (simulate (20000, NCX_WAY_USUAL) < 102);
  CHECK (ncx_ways.marker == &once && ncx_ways.way == NCX_WAY_USUAL);
  CHECK (readings < 20000 / 4);

  restart (2, 0, 70000, 50000);
  CHECK (simulate (4000, NCX_WAY_PLAIN) < 103);
  CHECK (ncx_ways.way == NCX_WAY_PLAIN);
  call_times[NCX_WAY_USUAL] = 25000;
  simulate (8000, NCX_WAY_USUAL);
  CHECK (ncx_ways.way == NCX_WAY_USUAL);

  call_times[NCX_WAY_USUAL] = 70000;
  simulate (40000, NCX_WAY_PLAIN);
  CHECK (ncx_ways.way == NCX_WAY_PLAIN);
  struct ncx_rhythm fresh = { 0 };
  CHECK (ncx_ways_note (meter, &fresh, 1000, 0) == NCX_WAY_USUAL);
}

/* Nests that have dropped out one by one gain together, until the machine gets
   busy.  */

static void
test_dropouts (void)
{
  restart (2, 0, 55000, 50000);
  ncx_ways.has_dropout = true;
  call_times[NCX_WAY_ALL] = 30000;
  CHECK (simulate (8000, NCX_WAY_ALL) < 104);
  CHECK (ncx_ways.way == NCX_WAY_ALL);
  call_times[NCX_WAY_ALL] = 3000000;
  CHECK (simulate (8000, NCX_WAY_PLAIN) < 125);
  CHECK (ncx_ways.way != NCX_WAY_ALL);
}

/* A gather of 0.1 s is hardly felt where spreading pays, and is still made in
   the end where it does not.  */

static void
test_ranks (void)
{
  restart (2, 100000000, 50000, 90000);
  CHECK (simulate (20000, NCX_WAY_USUAL) < 102);
  restart (2, 100000000, 90000, 50000);
  simulate (5000, NCX_WAY_PLAIN);
  CHECK (ncx_ways.way == NCX_WAY_PLAIN);

  restart (2, 100000000, 50000, 90000);
  simulate (10, NCX_WAY_USUAL);
  ncx_ways_abandon (meter, 10000000);
  CHECK (ncx_ways.way == NCX_WAY_PLAIN);
  simulate (200, NCX_WAY_USUAL);
  CHECK (ncx_ways.way == NCX_WAY_USUAL);
}

static void
simulate_layout (int steps, int64_t laid_out, int64_t solo)
{
  restart (2, 0, 50000, 50000);
  once.is_graph = often.is_graph = true;
  simulate (10, NCX_WAY_USUAL);
  call_times[NCX_WAY_NO_LAYOUT] = 50000;
  call_times[NCX_WAY_USUAL] = laid_out;
  call_times[NCX_WAY_SOLO_LAYOUT] = solo;
  once.has_layout = often.has_layout = true;
  ncx_ways_adopt_layout (meter, 20000000, CALLS * 50000);
  simulate (steps, NCX_WAY_USUAL);
}

static void
test_layouts (void)
{
  simulate_layout (2000, 20000, 35000);
  CHECK (ncx_ways.way == NCX_WAY_USUAL && !ncx_ways_reject_layout ());
  simulate_layout (2000, 45000, 30000);
  CHECK (ncx_ways.way == NCX_WAY_SOLO_LAYOUT && !ncx_ways_reject_layout ());
  simulate_layout (60, 80000, 120000);
  CHECK (!ncx_way_has_layouts (ncx_ways.way) && !ncx_ways_reject_layout ());
  simulate (2000, NCX_WAY_PLAIN);
  CHECK (ncx_ways_reject_layout ());
}

int
main (void)
{
  test_launches ();
  test_dropouts ();
  test_ranks ();
  test_layouts ();
  return 0;
}
