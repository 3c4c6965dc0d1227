/* The checks of -fsanitize=undefined keep a loop in order.  A lockstep or
   unordered region has no such fallback, so it goes without them.  */

#ifndef NCX_GCC_READING_SANITIZER_CHECKS_H
#define NCX_GCC_READING_SANITIZER_CHECKS_H

/* Drop them from those regions of the current function, after inlining.  */
void ncx_sanitizer_checks_drop ();

#endif
