/* The governor of whole steps: which way of running the program's nests and
   graph loops makes the program as a whole fastest.  It serves both targets.

       way = ncx_ways_note (&meter, &site->rhythm, work, 0);
       if (way == NCX_WAY_PLAIN)
         <leave the call to the user's loop>

   Each thread has its own.  It decides by the calls that it is told of and by
   what the meter says.  So ranks that note the same calls, and whose meters
   agree, read them at the same calls and take the same way.  */

#ifndef NCX_CORE_WAYS_H
#define NCX_CORE_WAYS_H

#include "core/governor.h"

/* In the order in which they are tried.  */
enum ncx_way
{
  /* Graphs use their layouts, and nests are launched as their own governors
     allow.  */
  NCX_WAY_USUAL,
  /* Everything runs as written.  On ranks, arrays are whole and hooks off.  */
  NCX_WAY_PLAIN,
  NCX_WAY_NO_LAYOUT,
  NCX_WAY_SOLO_LAYOUT, /* On one thread.  */
  NCX_WAY_ALL,         /* Every safe nest is launched.  */
  NCX_WAYS
};

/* Times are in nanoseconds.  */
struct ncx_reading
{
  int64_t now;
  int64_t price;   /* Of turning to the plain way.  */
  int64_t workers; /* That may be so many times as slow.  */
  bool has_threads;
};

/* The target's clock.  If it DRAINS, the nests that wait are run first.  */
typedef struct ncx_reading ncx_meter (bool drains);

/* How often a nest or a graph loop is called.  The counts start as zeros, and
   are of the work of all calls: up to its last, and between its last two.  */
struct ncx_rhythm
{
  _Atomic int64_t last, gap;
  bool is_graph, has_layout; /* For the caller to keep up to date.  */
};

enum ncx_ways_phase
{
  NCX_WAYS_SETTLED,
  NCX_WAYS_TIMING, /* The settled way.  */
  NCX_WAYS_TURNING,
  NCX_WAYS_COMPARING /* Its rival.  */
};

/* Some steps.  Their work is the marker's.  */
struct ncx_pace
{
  int64_t time, work, steps;
};

/* Starts as zeros.  */
struct ncx_ways
{
  enum ncx_way way;   /* In force.  */
  enum ncx_way other; /* The rival; or during its turn, the settled way.  */
  enum ncx_ways_phase phase;
  /* The caller sets this when a nest that is safe rests by its own governor.
     Until then, launching all is nothing new.  */
  bool has_dropout;

  int64_t total_work;
  const struct ncx_rhythm *marker; /* Each call of it begins a step.  */
  int64_t step_work;
  struct ncx_reading reading; /* The latest.  */
  struct ncx_pace so_far;     /* The phase, whose time is up to the reading. */
  int64_t read_work, due_work; /* Its work at that reading and at the next.  */
  struct ncx_pace yardstick;   /* Of the settled way, in a comparison.  */
  struct ncx_pace par;         /* What it should keep to; zeros if unknown.  */

  /* Nanoseconds: what comparisons may lose; how far the settled way has fallen
     behind par; and when the present rival's turn began.  */
  int64_t credit, arrears, turn_start;
  int64_t layout_set_up;
  struct ncx_governor rests[NCX_WAYS];
};

extern _Thread_local struct ncx_ways ncx_ways;

/* A call of WORK, which is positive, is about to be made with RHYTHM.  Its
   time loop is known to have AHEAD more steps, or that is 0.  Return the way
   in which to run it.  */
enum ncx_way ncx_ways_note (ncx_meter *meter, struct ncx_rhythm *rhythm,
                            int64_t work, int64_t ahead);

/* A layout has just been made, in the time SET_UP, for steps that took
   the time BEFORE.  It is used from now on.  */
void ncx_ways_adopt_layout (ncx_meter *meter, int64_t set_up, int64_t before);

/* The way in force is known, with no comparison, to have lost LOSS.  Leave it
   for the plain way, or that for the usual one.  */
void ncx_ways_abandon (ncx_meter *meter, int64_t loss);

/* Has a layout lost so often that it is not worth keeping?  */
bool ncx_ways_reject_layout (void);

static inline bool
ncx_way_has_layouts (enum ncx_way way)
{
  return way != NCX_WAY_PLAIN && way != NCX_WAY_NO_LAYOUT;
}

#endif
