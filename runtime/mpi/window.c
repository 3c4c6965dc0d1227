/* The list of open windows, and the switch between the two versions of
   sequential code.  Hooks that are off are like windows that are all open
   wide, so shutting windows turns them on.  */

#include "mpi/window.h"

#include <pthread.h>

#include "core/environment.h"
#include "core/fatal.h"
#include "mpi/coherence.h"
#include "mpi/world/private.h"

bool ncx_hooks_are_on;
__thread int64_t ncx_hook_credit __attribute__ ((tls_model ("initial-exec")));
int64_t ncx_window_cost_excused;

static bool needs_hooks;
static int64_t granted;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct ncx_window **open_windows;
static int64_t count, capacity;

static void
remember (struct ncx_window *window)
{
  if (count == capacity)
    {
      capacity = 2 * capacity + 64;
      open_windows
          = ncx_reallocate (open_windows, capacity, sizeof *open_windows);
    }
  open_windows[count++] = window;
}

void
ncx_window_open (struct ncx_window *window, struct ncx_segment addresses,
                 int64_t size)
{
  if (!window || addresses.high - addresses.low < size)
    return;
  if (window->length == 0)
    remember (window);
  window->start = addresses.low;
  window->length = addresses.high - addresses.low - size + 1;
}

void
ncx_window_open_wide (struct ncx_window *window)
{
  if (!window)
    return;
  pthread_mutex_lock (&list_lock);
  ncx_window_open (window, (struct ncx_segment){ 0, NCX_FAR }, 1);
  pthread_mutex_unlock (&list_lock);
}

/* With hooks, the user's loop would fetch elements one by one, so even the
   smallest nest is worth a call.  */

static void
set_need (bool need)
{
  ncx_launch_floor = need || ncx_settings.strict ? 0 : ncx_settings.min_work;
  needs_hooks = need;
  ncx_window_update_switch ();
}

void
ncx_window_shut_all (void)
{
  pthread_mutex_lock (&list_lock);
  while (count > 0)
    *open_windows[--count] = (struct ncx_window){ 0 };
  pthread_mutex_unlock (&list_lock);
  ncx_window_cost_excused = ncx_window_cost ();
  ncx_window_grant (-1);
  set_need (true);
}

int64_t
ncx_window_cost (void)
{
  return granted - ncx_hook_credit;
}

void
ncx_window_grant (int64_t credit)
{
  if (ncx_world_on_main_thread ())
    granted += credit - ncx_hook_credit;
  ncx_hook_credit = credit;
}

void
ncx_window_turn_hooks_off (void)
{
  set_need (false);
}

bool
ncx_window_hooks_are_off (void)
{
  return !needs_hooks;
}

void
ncx_window_update_switch (void)
{
  ncx_hooks_are_on
      = ncx_coherence_observer || (needs_hooks && ncx_world_in_step ());
}
