/* Estimating how many bytes a nest would move under each placement.  The
   estimate rests on the arrays' homes alone, so it is the same on all ranks,
   and holds for as long as a plan does.  */

#ifndef NCX_MPI_PLAN_CHOICE_TRAFFIC_H
#define NCX_MPI_PLAN_CHOICE_TRAFFIC_H

#include "mpi/plan/plan.h"

enum
{
  NCX_TRAFFIC_SAMPLES = 128
};

/* The point with COUNTERS touches a byte whose home is HOME.  */
struct ncx_traffic_sample
{
  int64_t counters[NCX_MAX_BOX_RANK];
  int home;
};

struct ncx_traffic
{
  int64_t bytes; /* That would move if no point ran at a home.  */
  int count;
  struct ncx_traffic_sample samples[NCX_TRAFFIC_SAMPLES];
};

/* Sample those of PLAN's reaches that need no table.  */
void ncx_traffic_sample (struct ncx_traffic *traffic,
                         const struct ncx_plan *plan,
                         struct ncx_binding *binding);

/* About how many of TRAFFIC's bytes move under PLACEMENT.  */
int64_t ncx_traffic_under (const struct ncx_traffic *traffic,
                           const struct ncx_placement *placement);

#endif
