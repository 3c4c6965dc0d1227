/* The pool uses all its threads, and gets on with forks, with the user's own
   threads and with OpenMP.  */
/* { dg-runs "threads=3" "threads=2 OMP_PROC_BIND=true" } */

#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"
#include "threads/pool.h"

static atomic_int arrived;

static __attribute__ ((noinline)) void
use_much_stack (void)
{
  volatile char frame[12 << 20];
  for (size_t k = sizeof frame; k > 0; k -= 4096)
    frame[k - 1] = 1;
}

/* No thread can go on to a second item, so each must take one.  Tests run with
   NCX_MIN_WORK=0, which deals the items backwards.  */

static void
meet (void *data, int worker, int64_t first, int64_t end)
{
  (void)data;
  CHECK (first == ncx_pool_size () - 1 - worker && end == first + 1);
  CHECK (fegetround () == FE_DOWNWARD && !ncx_pool_acquire ());
  if (worker > 0)
    {
      use_much_stack ();
      feraiseexcept (FE_OVERFLOW);
    }
  for (arrived++; arrived < ncx_pool_size ();)
    sched_yield ();
}

static void
test_all_threads_join (void)
{
  arrived = 0;
  fesetround (FE_DOWNWARD);
  feclearexcept (FE_ALL_EXCEPT);
  CHECK (ncx_pool_acquire ());
  ncx_pool_share (ncx_pool_size (), true, meet, NULL);
  ncx_pool_release ();
  CHECK (fetestexcept (FE_OVERFLOW));
  fesetround (FE_TONEAREST);
}

static void
add_index (void *total, int64_t index)
{
  *(_Atomic int64_t *)total += index;
}

static void
check_count (void *unused, int64_t count)
{
  (void)unused;
  _Atomic int64_t total = 0;
  ncx_pool_for (count, add_index, &total);
  CHECK (total == count * (count - 1) / 2);
}

static void *
count_often (void *unused)
{
  for (int count = 0; count < 20000; count++)
    check_count (NULL, count % 50);
  ncx_pool_for (200, check_count, NULL);
  return unused;
}

static void
test_user_threads (void)
{
  pthread_t threads[3];
  for (int k = 0; k < 3; k++)
    CHECK (pthread_create (&threads[k], NULL, count_often, NULL) == 0);
  for (int k = 0; k < 3; k++)
    pthread_join (threads[k], NULL);
}

static void *
work_alone (void *barrier)
{
  ncx_pool_begin_solo ();
  pthread_barrier_wait (barrier);
  pthread_barrier_wait (barrier);
  ncx_pool_end_solo ();
  return NULL;
}

static void
test_crowding (void)
{
  pthread_t threads[2];
  pthread_barrier_t barrier;
  pthread_barrier_init (&barrier, NULL, 3);
  for (int k = 0; k < 2; k++)
    CHECK (pthread_create (&threads[k], NULL, work_alone, &barrier) == 0);
  pthread_barrier_wait (&barrier);
  CHECK (!ncx_pool_acquire ());
  pthread_barrier_wait (&barrier);
  for (int k = 0; k < 2; k++)
    pthread_join (threads[k], NULL);
}

static void
test_openmp (void)
{
  int members = 0;
#pragma omp parallel num_threads(4) reduction(+ : members)
  {
    CHECK (!ncx_pool_acquire ());
    check_count (NULL, 100);
    members++;
  }
  CHECK (members == 4);
}

/* The child ends only if the workers do.  */

static void
test_fork_and_pthread_exit (void)
{
  pid_t child = fork ();
  if (child == 0)
    {
      test_all_threads_join ();
      pthread_exit (NULL);
    }
  int status;
  CHECK (waitpid (child, &status, 0) == child && status == 0);
}

int
main (void)
{
  test_user_threads ();
  test_all_threads_join ();
  test_fork_and_pthread_exit ();
  count_often (NULL);
  test_openmp ();
  test_crowding ();
  test_all_threads_join ();
  return 0;
}
