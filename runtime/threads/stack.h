/* A spare stack for a thread whose own is too small.

   The runtime's frames need more than a thread with 32 KiB has.  A kernel also
   has its own copy of each array that is declared in the loop, beside the one
   in the user's frame.  So an entry point begins with

       if (ncx_stack_is_tight ())
         return NCX_STACK_CALL (this_function, its, arguments);  */

#ifndef NCX_THREADS_STACK_H
#define NCX_THREADS_STACK_H

#include <stdbool.h>
#include <stdint.h>

/* Is the stack short of room for the runtime and for a second copy of all that
   is on it?  If so, a spare one is ready.  */
bool ncx_stack_is_tight (void);

enum
{
  NCX_STACK_WORDS = 7
};

/* Call FUNCTION on the spare stack, and return what it returns if that is a
   bool.  Like makecontext's, it takes only integers and pointers.  */
bool ncx_stack_call (void (*function) (void),
                     const intptr_t words[NCX_STACK_WORDS]);

#define NCX_STACK_CALL(function, ...)                                         \
  NCX_STACK_CALL_PADDED (function, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define NCX_STACK_CALL_PADDED(function, a, b, c, d, e, f, g, ...)             \
  ncx_stack_call ((void (*) (void)) (function),                               \
                  (const intptr_t[]){ (intptr_t)(a), (intptr_t)(b),           \
                                      (intptr_t)(c), (intptr_t)(d),           \
                                      (intptr_t)(e), (intptr_t)(f),           \
                                      (intptr_t)(g) })

#endif
