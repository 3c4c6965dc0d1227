/* Catching failed assertions in kernels, and reporting the first; see
   assertions.h.  */

#include "threads/assertions.h"

#undef NDEBUG
#include <assert.h>
#include <unistd.h>

#include "threads/jumps.h"

/* A call of a kernel, and where it goes on after a failure.  */
struct catcher
{
  struct ncx_failure *first;
  int64_t stamp;
  void *way_out[5];
};

static _Thread_local struct catcher *active;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool
is_too_late (const struct catcher *catcher)
{
  int64_t known = catcher->first->stamp;
  return known && known < catcher->stamp;
}

static void
make_active (void *catcher)
{
  active = catcher;
}

static __attribute__ ((noinline)) void
call (struct catcher *catcher, ncx_kernel *kernel, const int64_t *args,
      const struct ncx_piece *piece)
{
  if (!__builtin_setjmp (catcher->way_out))
    kernel (args, piece);
}

/* A signal handler may jump out of the kernel too.  */

void
ncx_failure_catch (struct ncx_failure *first, int64_t stamp,
                   ncx_kernel *kernel, const int64_t *args,
                   const struct ncx_piece *piece)
{
  struct catcher catcher = { .first = first, .stamp = stamp };
  struct _pthread_cleanup_buffer on_leaving;
  _pthread_cleanup_push (&on_leaving, make_active, active);
  active = &catcher;
  if (!is_too_late (&catcher))
    call (&catcher, kernel, args, piece);
  _pthread_cleanup_pop (&on_leaving, true);
}

void
ncx_failure_forward (const char *text, const char *file, unsigned line,
                     const char *function)
{
  struct catcher *catcher = active;
  if (!catcher)
    return;
  pthread_mutex_lock (&lock);
  if (!is_too_late (catcher))
    {
      catcher->first->text = text;
      catcher->first->file = file;
      catcher->first->line = line;
      catcher->first->function = function;
      catcher->first->stamp = catcher->stamp;
    }
  pthread_mutex_unlock (&lock);
  __builtin_longjmp (catcher->way_out, 1);
}

void
ncx_failure_report (const struct ncx_failure *own, int64_t stamp)
{
  while (own->stamp != stamp)
    pause ();
  __assert_fail (own->text, own->file, own->line, own->function);
}
