/* Whether the steps of the program as a whole are faster with launches.  */

#ifndef NCX_TARGETS_THREADS_STEPS_H
#define NCX_TARGETS_THREADS_STEPS_H

#include "footprint/site.h"

enum ncx_steps_phase
{
  NCX_STEPS_SETTLED,
  NCX_STEPS_TIMING, /* The settled way.  */
  NCX_STEPS_TURNING,
  NCX_STEPS_COMPARING /* The other way.  */
};

/* What one thread has seen of its steps.  It starts as zeros.  */
struct ncx_steps
{
  bool is_resting; /* Nests are left to the user's loops.  */
  enum ncx_steps_phase phase;
  const struct ncx_site *marker; /* Each call of it begins a step.  */
  int64_t step_start, step_work; /* The marker's work.  */
  int64_t step_time;             /* Of the one before.  */
  int64_t phase_start, phase_work, phase_steps;
  int64_t settled_time, settled_work;
  struct ncx_governor comparing;
};

/* Run the nests that wait in the queue, and return the time after that.  */
typedef int64_t ncx_steps_drain (void);

/* SITE is being offered WORK, which is positive, at the time NOW.  */
void ncx_steps_note (struct ncx_steps *steps, struct ncx_site *site,
                     int64_t work, int64_t now, ncx_steps_drain *drain);

#endif
