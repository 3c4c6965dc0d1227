/* Text functions that would otherwise bypass the shared streams, or reach
   memory that their arguments do not show.  */

#include "mpi/libc/descriptors.h"
#include "mpi/libc/streams.h"
#include "ncx-abi.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

NCX_WRAPPER (int, vdprintf, (int fd, const char *format, va_list args))
{
  int result = ncx_descriptor_acts (fd) ? vdprintf (fd, format, args)
                                        : vsnprintf (NULL, 0, format, args);

  return (int)ncx_descriptor_share ("dprintf", fd, result, NULL, 0);
}

NCX_WRAPPER (int, __vdprintf_chk,
             (int fd, int level, const char *format, va_list args))
{
  (void)level;
  return __wrap_vdprintf (fd, format, args);
}

/* Return the result of CALL, with ARGS as the arguments after FORMAT.  */
#define FORWARD(call)                                                         \
  va_list args;                                                               \
  va_start (args, format);                                                    \
  int result = (call);                                                        \
  va_end (args);                                                              \
  return result

NCX_WRAPPER (int, dprintf, (int fd, const char *format, ...))
{
  FORWARD (__wrap_vdprintf (fd, format, args));
}

NCX_WRAPPER (int, __dprintf_chk, (int fd, int level, const char *format, ...))
{
  FORWARD (__wrap___vdprintf_chk (fd, level, format, args));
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

  return __wrap_strtok_r (text, stops, &rest);
}

/* glibc's custom streams take no wide characters, so those are converted
   here.  */

static bool
is_narrow (FILE *file)
{
  return ncx_world.size > 1 && (file == stderr || ncx_stream_is_ours (file));
}

NCX_WRAPPER (wint_t, fputwc, (wchar_t wide, FILE *file))
{
  if (!is_narrow (file))
    return fputwc (wide, file);

  char bytes[MB_LEN_MAX];
  size_t size = wcrtomb (bytes, wide, &(mbstate_t){ 0 });
  if (size == (size_t)-1)
    return fputc ('?', file) == EOF ? WEOF : (wint_t)wide;
  return fwrite (bytes, 1, size, file) == size ? (wint_t)wide : WEOF;
}

NCX_WRAPPER (int, fputws, (const wchar_t *text, FILE *file))
{
  if (!is_narrow (file))
    return fputws (text, file);

  for (; *text; text++)
    if (__wrap_fputwc (*text, file) == WEOF)
      return -1;
  return 1;
}

NCX_WRAPPER (int, vfwprintf,
             (FILE * file, const wchar_t *format, va_list args))
{
  if (!is_narrow (file))
    return vfwprintf (file, format, args);

  wchar_t *text;
  size_t length;
  FILE *memory = open_wmemstream (&text, &length);
  if (!memory)
    return -1;

  int result = vfwprintf (memory, format, args);
  if (fclose (memory) != 0 || __wrap_fputws (text, file) < 0)
    result = -1;
  free (text);
  return result;
}

NCX_WRAPPER (int, fwprintf, (FILE * file, const wchar_t *format, ...))
{
  FORWARD (__wrap_vfwprintf (file, format, args));
}

NCX_WRAPPER (int, __fwprintf_chk,
             (FILE * file, int level, const wchar_t *format, ...))
{
  (void)level;
  FORWARD (__wrap_vfwprintf (file, format, args));
}

NCX_WRAPPER (wint_t, fgetwc, (FILE * file))
{
  if (!is_narrow (file))
    return fgetwc (file);

  mbstate_t state = { 0 };
  for (int byte; (byte = fgetc (file)) != EOF;)
    {
      wchar_t wide;
      size_t used = mbrtowc (&wide, &(char){ (char)byte }, 1, &state);
      if (used != (size_t)-2)
        return used == (size_t)-1 ? WEOF : (wint_t)wide;
    }
  return WEOF;
}

NCX_WRAPPER (wint_t, getwchar, (void)) { return __wrap_fgetwc (stdin); }

NCX_WRAPPER (wchar_t *, fgetws, (wchar_t * text, int size, FILE *file))
{
  if (!is_narrow (file))
    return fgetws (text, size, file);

  int length = 0;
  for (wint_t wide = 0; length < size - 1 && wide != L'\n'
                        && (wide = __wrap_fgetwc (file)) != WEOF;)
    text[length++] = (wchar_t)wide;
  if (length == 0 && size != 1)
    return NULL;
  text[length] = L'\0';
  return text;
}

NCX_WRAPPER (wchar_t *, __fgetws_chk,
             (wchar_t * text, size_t room, int size, FILE *file))
{
  if (size > 0 && (size_t)size > room)
    __chk_fail ();
  return __wrap_fgetws (text, size, file);
}

NCX_WRAPPER (wint_t, ungetwc, (wint_t wide, FILE *file))
{
  if (!is_narrow (file) || wide == WEOF)
    return is_narrow (file) ? WEOF : ungetwc (wide, file);

  char bytes[MB_LEN_MAX];
  size_t size = wcrtomb (bytes, (wchar_t)wide, &(mbstate_t){ 0 });
  if (size == (size_t)-1)
    return WEOF;
  while (size > 0)
    ungetc ((unsigned char)bytes[--size], file);
  return wide;
}

static int
scan_wide (FILE *file, const wchar_t *format, va_list args)
{
  if (is_narrow (file))
    ncx_world_fail ("wscanf and fwscanf do not work on several ranks; use "
                    "fgetws and swscanf");
  return vfwscanf (file, format, args);
}

NCX_WRAPPER (int, __isoc99_fwscanf, (FILE * file, const wchar_t *format, ...))
{
  FORWARD (scan_wide (file, format, args));
}

NCX_WRAPPER (int, __isoc99_wscanf, (const wchar_t *format, ...))
{
  FORWARD (scan_wide (stdin, format, args));
}

NCX_WRAPPER_ALIAS (putwc, fputwc);
NCX_WRAPPER_ALIAS (getwc, fgetwc);
