/* Running code that may fault or never end, without the program noticing.  */

#ifndef NCX_SPECULATE_SHIELD_H
#define NCX_SPECULATE_SHIELD_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

enum
{
  NCX_SHIELD_STACK_BYTES = 1 << 16
};

/* Take over the signals of faults, and hold back the caller's other signals.
   Only the holder of the pool may, and it runs no user code meanwhile.  */
void ncx_shield_raise (sigset_t *users_mask);
void ncx_shield_lower (void);

/* Then let signals in again.  A handler may never return, so this comes last.
 */
void ncx_shield_admit_signals (const sigset_t *mask);

/* Call CODE, which must take no lock and allocate nothing, until it returns,
   faults or escapes.  False if it was stopped for using TIMEOUT nanoseconds.
   Keeps errno and the floating-point environment.  */
bool ncx_shield_run (void (*code) (void *), void *data, int64_t timeout,
                     char stack[NCX_SHIELD_STACK_BYTES]);

/* Leave the CODE that this thread is running.  */
_Noreturn void ncx_shield_escape (void);

#endif
