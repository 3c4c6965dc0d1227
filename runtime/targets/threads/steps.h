/* Which launches make the steps of the program as a whole fastest.  */

#ifndef NCX_TARGETS_THREADS_STEPS_H
#define NCX_TARGETS_THREADS_STEPS_H

#include "footprint/site.h"

/* Which nests are launched.  */
enum ncx_steps_way
{
  NCX_LAUNCH_EACH, /* That its own governor allows.  */
  NCX_LAUNCH_ALL,
  NCX_LAUNCH_NONE,
  NCX_LAUNCH_WAYS
};

enum ncx_steps_phase
{
  NCX_STEPS_SETTLED,
  NCX_STEPS_TIMING, /* The settled way.  */
  NCX_STEPS_TURNING,
  NCX_STEPS_COMPARING /* Its rival.  */
};

/* What one thread has seen of its steps.  It starts as zeros.  */
struct ncx_steps
{
  enum ncx_steps_way way;   /* In force.  */
  enum ncx_steps_way other; /* The rival; or during its turn, the settled.  */
  /* The caller sets this when a nest that is safe rests by its own governor.
     Until then, launching all is nothing new.  */
  bool has_dropout;
  enum ncx_steps_phase phase;
  const struct ncx_site *marker; /* Each call of it begins a step.  */
  int64_t step_start, step_work; /* The marker's work.  */
  int64_t step_time;             /* Of the one before.  */
  int64_t phase_start, phase_work, phase_steps;
  int64_t settled_time, settled_work, turn_start;
  struct ncx_governor rivals[NCX_LAUNCH_WAYS];
};

/* Run the nests that wait in the queue, and return the time after that.  */
typedef int64_t ncx_steps_drain (void);

/* SITE is being offered WORK, which is positive, at the time NOW.  */
void ncx_steps_note (struct ncx_steps *steps, struct ncx_site *site,
                     int64_t work, int64_t now, ncx_steps_drain *drain);

#endif
