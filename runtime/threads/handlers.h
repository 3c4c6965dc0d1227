/* The program's signal handlers run where no hook can warn the runtime.  They
   must not find the arrays behind the program, as they are while nests wait or
   a graph's values are laid out; nor may they jump past the hooks.  */

#ifndef NCX_THREADS_HANDLERS_H
#define NCX_THREADS_HANDLERS_H

#include <stdbool.h>

/* Is a fault, which cannot be held back, handled in the executable or shared
   library that has ADDRESS?  */
bool ncx_fault_handlers_are_near (const void *address);

/* Set by a target while it runs only the handlers of faults within a loop.  */
extern bool ncx_handlers_are_deferred;

/* A handler has been installed, or that may happen unseen.  A handler may call
   this.  */
void ncx_handlers_expect (void);

/* All handlers count, wherever they are, if a caller may have called setjmp.
   The code after a jump must find that a loop has run up to some point, and no
   further.  */
enum ncx_jumping_handlers
{
  NCX_NO_HANDLER_JUMPS,
  NCX_SIGNAL_HANDLERS_JUMP, /* They can be held back.  */
  NCX_FAULT_HANDLERS_JUMP
};

/* It is cheap to ask, unless there is such a caller.  */
enum ncx_jumping_handlers ncx_handlers_that_jump (void);

/* Block this thread's signals that have handlers, and let them in again, which
   may never return.  Calls nest.  */
void ncx_handlers_hold_back (void);
void ncx_handlers_admit (void);

/* Likewise, but do nothing and return false if any signal is handled in the
   executable or shared library that has ADDRESS.  */
bool ncx_handlers_hold_back_unless_near (const void *address);

/* Has a signal that is held back arrived?  It is cheap to ask often.  */
bool ncx_handlers_are_due (void);

#endif
