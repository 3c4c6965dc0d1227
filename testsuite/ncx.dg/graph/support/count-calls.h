/* Shows whether strips have run, in a program that is linked with
   --wrap=ncx_strip_call.  */

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

bool ncx_strips_pay (int64_t trips);
typedef void strip_call (void *, int64_t, void *, int64_t, int64_t,
                         const void *, const void *);
strip_call __real_ncx_strip_call, __wrap_ncx_strip_call;

static atomic_bool has_called;

void
__wrap_ncx_strip_call (void *strip, int64_t function, void *rows,
                       int64_t row_count, int64_t count, const void *list,
                       const void *ranks)
{
  has_called = true;
  __real_ncx_strip_call (strip, function, rows, row_count, count, list, ranks);
}

/* Has a strip called libm since this was last asked?  */

static bool
made_calls (void)
{
  return atomic_exchange (&has_called, false);
}

static bool
has_vectors (void)
{
  return ncx_strips_pay (INT32_MAX);
}
