/* Text functions that write without the program's streams, or reach memory
   that their arguments do not show.  */

#include "mpi/libc/descriptors.h"
#include "ncx-abi.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <wchar.h>

/* Return the result of CALL, with ARGS as the arguments after FORMAT.  */
#define FORWARD(call)                                                         \
  va_list args;                                                               \
  va_start (args, format);                                                    \
  int result = (call);                                                        \
  va_end (args);                                                              \
  return result

/* Some versions of glibc print through a stream, and others do not.  */

static int
print_directly (int fd, const char *format, va_list args)
{
  ncx_own_depth++;
  int result = vdprintf (fd, format, args);
  ncx_own_depth--;
  return result;
}

/* The runtime's own dprintf.  */

int __wrap_dprintf (int fd, const char *format, ...)
    __attribute__ ((visibility ("hidden")));

int
__wrap_dprintf (int fd, const char *format, ...)
{
  FORWARD (print_directly (fd, format, args));
}

NCX_WRAPPER (int, vdprintf, (int fd, const char *format, va_list args))
{
  if (!ncx_interpose_applies () || !ncx_descriptor_is_shared (fd))
    return print_directly (fd, format, args);

  int result = ncx_descriptor_writes (fd, NULL, 0)
                   ? print_directly (fd, format, args)
                   : vsnprintf (NULL, 0, format, args);

  return (int)ncx_descriptor_wrote (fd, result, result < 0 ? 0 : result, NULL);
}

NCX_WRAPPER (int, __vdprintf_chk,
             (int fd, int level, const char *format, va_list args))
{
  (void)level;
  return wrap_vdprintf (fd, format, args);
}

NCX_VARIADIC (int, dprintf, (int fd, const char *format, ...))
{
  FORWARD (wrap_vdprintf (fd, format, args));
}

NCX_VARIADIC (int, __dprintf_chk, (int fd, int level, const char *format, ...))
{
  FORWARD (wrap___vdprintf_chk (fd, level, format, args));
}

/* Until standard error has been used, glibc's function writes through a new
   descriptor, which is not shared.  */

NCX_WRAPPER (void, perror, (const char *text))
{
  bool has_text = text && *text;

  if (fwide (stderr, 0) != 0 || !ncx_descriptor_is_shared (fileno (stderr)))
    perror (text);
  else
    ncx_entry_dprintf (fileno (stderr), "%s%s%m\n", has_text ? text : "",
                       has_text ? ": " : "");
}

NCX_WRAPPER (void, vsyslog, (int priority, const char *format, va_list args))
{
  if (ncx_world.rank == 0 || !ncx_interpose_applies ())
    vsyslog (priority, format, args);
}

NCX_VARIADIC (void, syslog, (int priority, const char *format, ...))
{
  va_list args;

  va_start (args, format);
  wrap_vsyslog (priority, format, args);
  va_end (args);
}

NCX_WRAPPER (void, __vsyslog_chk,
             (int priority, int level, const char *format, va_list args))
{
  (void)level;
  wrap_vsyslog (priority, format, args);
}

NCX_VARIADIC (void, __syslog_chk,
              (int priority, int level, const char *format, ...))
{
  va_list args;

  va_start (args, format);
  wrap___vsyslog_chk (priority, level, format, args);
  va_end (args);
}

NCX_WRAPPER (char *, strtok_r, (char *text, const char *stops, char **rest))
{
  if (!text && *rest)
    ncx_touch_object (*rest, NULL, 0);
  return strtok_r (text, stops, rest);
}

NCX_WRAPPER (char *, strtok, (char *text, const char *stops))
{
  static char *rest;

  return wrap_strtok_r (text, stops, &rest);
}
