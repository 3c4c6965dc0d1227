/* What printf and scanf do with the arguments after a format.  */

#ifndef NCX_LIBC_FORMATS_H
#define NCX_LIBC_FORMATS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How far a function reaches from an argument: a number of bytes, or: */
enum
{
  NCX_REACH_NONE = 0,
  NCX_REACH_OBJECT = -1
};

/* Narrow those of the COUNT entries of REACH that FORMAT says more about.
   They start as NCX_REACH_OBJECT.  */
void ncx_format_reach_print (const char *format, int *reach, size_t count);
void ncx_format_reach_scan (const char *format, int *reach, size_t count);

#ifdef __cplusplus
}
#endif

#endif
