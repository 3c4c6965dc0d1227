/* Running the runtime on a spare stack; see stack.h.  A thread's spare is
   mapped when it first needs one, is entered with swapcontext, and is unmapped
   when the thread ends.  */

#include "threads/stack.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "storage/storage.h"

enum
{
  /* For its own frames, and for what inlining may add to a kernel's.  */
  RUNTIME_NEED = (256 << 10) + (1 << 20),
  LEAST_SPARE = 8 << 20,
  GUARD = 1 << 16
};

typedef bool any_function (intptr_t, intptr_t, intptr_t, intptr_t, intptr_t,
                           intptr_t, intptr_t);

/* It lies at the top of a mapping, the rest of which is the stack.  */
struct spare
{
  char *base;
  size_t size; /* Up to this structure.  */
  any_function *function;
  const intptr_t *words;
  bool result;
  fenv_t environment;
  ucontext_t there, back;
};

static _Thread_local struct ncx_extent own;
static _Thread_local struct spare *spare;
static pthread_key_t spare_key;

static void
unmap (void *old)
{
  const struct spare *it = old;
  munmap (it->base, it->size + sizeof *it);
  spare = NULL;
}

static __attribute__ ((constructor (101))) void
unmap_when_threads_end (void)
{
  pthread_key_create (&spare_key, unmap);
}

/* If there is no telling, take the stack to be all of memory.  */

static struct ncx_extent
find_own (void)
{
  pthread_attr_t attributes;
  void *low;
  size_t size;
  if (pthread_getattr_np (pthread_self (), &attributes) != 0)
    return (struct ncx_extent){ 0, UINTPTR_MAX };
  pthread_attr_getstack (&attributes, &low, &size);
  pthread_attr_destroy (&attributes);
  return ncx_extent_at (low, size);
}

/* Have a spare stack on which USED bytes fit twice over.  */

static bool
reserve (size_t used)
{
  if (spare && spare->size >= used + LEAST_SPARE)
    return true;
  if (spare)
    unmap (spare);
  size_t size = (2 * used + LEAST_SPARE + GUARD) & -(size_t)GUARD;
  char *base
      = mmap (NULL, size + sizeof *spare, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (base != MAP_FAILED)
    {
      mprotect (base, GUARD, PROT_NONE);
      spare = (struct spare *)(void *)(base + size);
      spare->base = base;
      spare->size = size;
    }
  pthread_setspecific (spare_key, spare);
  return spare;
}

/* On a stack that is neither, such as a coroutine's, expect no room.  */

bool
ncx_stack_is_tight (void)
{
  uintptr_t here = (uintptr_t)__builtin_frame_address (0);
  int error = errno;
  if (!own.high)
    own = find_own ();
  bool is_on_own = own.low <= here && here < own.high;
  size_t used = is_on_own && own.low ? own.high - here : 0;
  bool is_tight = is_on_own
                      ? here - own.low < used + RUNTIME_NEED
                      : !spare || here - (uintptr_t)spare->base >= spare->size;
  is_tight = is_tight && reserve (used);
  errno = error;
  return is_tight;
}

/* Going back would undo changes to the signal mask and the floating-point
   flags, so they are carried along.  */

static void
call_there (void)
{
  const intptr_t *w = spare->words;
  spare->result = spare->function (w[0], w[1], w[2], w[3], w[4], w[5], w[6]);
  fegetenv (&spare->environment);
  pthread_sigmask (SIG_SETMASK, NULL, &spare->back.uc_sigmask);
}

bool
ncx_stack_call (void (*function) (void), const intptr_t words[NCX_STACK_WORDS])
{
  spare->function = (any_function *)function;
  spare->words = words;
  getcontext (&spare->there);
  spare->there.uc_stack
      = (stack_t){ .ss_sp = spare->base, .ss_size = spare->size };
  spare->there.uc_link = &spare->back;
  makecontext (&spare->there, call_there, 0);
  swapcontext (&spare->back, &spare->there);
  fesetenv (&spare->environment);
  return spare->result;
}
