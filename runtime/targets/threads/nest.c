/* The entry points of the threads target.  libncx-mpi has its own.  */

#include "storage/storage.h"
#include "queue/queue.h"
#include "core/unhooked.h"
#include "profile/sampler.h"
#include "targets/threads/launch.h"
#include "threads/run.h"
#include "threads/stack.h"
#include "storage/twins.h"

/* A call that is not even tested counts as what the last one tested was.  */

static void
count_untried (struct ncx_site *site)
{
  if (!site->line)
    return;
  enum ncx_fallback why = site->last_fallback;
  ncx_profile_count (site->line, NCX_COUNT_CALLS, 1);
  if (why)
    ncx_profile_fallback (site->line, why,
                          (int[]){ site->last_lines[0], site->last_lines[1] });
  else
    ncx_profile_count (site->line, NCX_COUNT_IN_PLACE, 1);
}

static bool
launch (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
        const int64_t *args, struct ncx_result *results, int64_t work,
        bool may_wait)
{
  if (ncx_stack_is_tight ())
    return NCX_STACK_CALL (launch, state, nest, kernel, args, results, work,
                           may_wait);
  NCX_ACTIVITY (NCX_IN_RUNTIME);
  struct ncx_site *site = ncx_site_get (state, nest);
  if (!ncx_launch_admit (state, nest, work))
    {
      ncx_touch_all (NULL, 0);
      count_untried (site);
      return false;
    }
  if (!ncx_launch_suits_handlers (site, nest, args, work))
    {
      ncx_touch_all (NULL, 0);
      return false;
    }
  if (ncx_queue_offer (site, nest, kernel, args, results, work, may_wait))
    return true;

  int64_t start = ncx_clock ();
  int64_t alone = ncx_run_timed (site, nest, kernel, args, results, work);
  ncx_launch_judge (state, nest, work, start, alone);
  return alone;
}

bool
ncx_nest_run (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
              const int64_t *args, struct ncx_result *results, int64_t work)
{
  return launch (state, nest, kernel, args, results, work, false);
}

bool
ncx_nest_queue (void **state, const struct ncx_nest *nest, ncx_kernel *kernel,
                const int64_t *args, struct ncx_result *results, int64_t work)
{
  return launch (state, nest, kernel, args, results, work, true);
}

/* Threads share all storage, so a field has only to make sense.  */

void
ncx_field_declare (void *base, size_t element_size, bool holds_addresses,
                   int rank, const struct ncx_dimension *dimensions,
                   const char *file, int line)
{
  struct ncx_field field;
  ncx_field_check (&field, base, element_size, holds_addresses, rank,
                   dimensions, file, line);
}

bool
ncx_memory_is_at_hand (void)
{
  return !ncx_twins_exist () && !ncx_output_is_mapped ();
}

void
ncx_memory_note_write (struct ncx_extent bytes)
{
  (void)bytes;
}
