/* A thread's floating-point modes as one number: its rounding direction, its
   traps, its precision and what it does with subnormals, but not its flags.

   Work that is done away from its place in the program, on another thread,
   ahead or late, must be done in the modes of that place.  */

#ifndef NCX_CORE_FLOAT_MODES_H
#define NCX_CORE_FLOAT_MODES_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t ncx_float_modes;

#ifdef __x86_64__

enum
{
  NCX_MXCSR_FLAGS = 0x3f,
  NCX_MXCSR_DENORMALS_ARE_ZERO = 0x40,
  NCX_MXCSR_FLUSH_TO_ZERO = 0x8000
};

static inline ncx_float_modes
ncx_float_modes_get (void)
{
  femode_t mode;
  fegetmode (&mode);
  return (uint64_t)mode.__control_word << 32
         | (mode.__mxcsr & ~(uint32_t)NCX_MXCSR_FLAGS);
}

static inline void
ncx_float_modes_set (ncx_float_modes modes)
{
  fesetmode (&(femode_t){ .__control_word = (uint16_t)(modes >> 32),
                          .__mxcsr = (uint32_t)modes });
}

/* Can -0 + x lose an x that y + x would not?  That is so if subnormal results
   become zero, but operands do not.  */
static inline bool
ncx_float_flushes_only_results (void)
{
  ncx_float_modes modes = ncx_float_modes_get ();
  return modes & NCX_MXCSR_FLUSH_TO_ZERO
         && !(modes & NCX_MXCSR_DENORMALS_ARE_ZERO);
}

#else

_Static_assert(sizeof (femode_t) <= sizeof (ncx_float_modes), "modes fit");

static inline ncx_float_modes
ncx_float_modes_get (void)
{
  femode_t mode;
  ncx_float_modes modes = 0;
  fegetmode (&mode);
  memcpy (&modes, &mode, sizeof mode);
  return modes;
}

static inline void
ncx_float_modes_set (ncx_float_modes modes)
{
  femode_t mode;
  memcpy (&mode, &modes, sizeof mode);
  fesetmode (&mode);
}

/* One bit flushes both operands and results.  */
static inline bool
ncx_float_flushes_only_results (void)
{
  return false;
}

#endif

#endif
