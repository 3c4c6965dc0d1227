/* The families of the C library's functions that some feature treats apart. */

#ifndef NCX_LIBC_FAMILIES_H
#define NCX_LIBC_FAMILIES_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ncx_libc_family
{
  NCX_LIBC_RANDOM,     /* They draw from the state of random.  */
  NCX_LIBC_RAND48,     /* Or from that of drand48.  */
  NCX_LIBC_FORMATTING, /* They print into a buffer.  */
  NCX_LIBC_PRINTING,   /* They see only their arguments and their stream.  */
  NCX_LIBC_BLIND,      /* They see none of the program's memory.  */
  NCX_LIBC_VECTOR      /* runtime/libm computes them much faster.  */
};

bool ncx_libc_is_in (const char *name, enum ncx_libc_family family);

/* The one value that libm's function NAME may leave in errno, or 0 if there
   are more.  */
int ncx_libc_only_error (const char *name);

/* Is NAME one of NAMES, which are separated by spaces?  */
bool ncx_names_include (const char *names, const char *name);

#ifdef __cplusplus
}
#endif

#endif
