/* Calls whose reach the compiler cannot tell.  */

#include "core/fatal.h"
#include "mpi/coherence.h"
#include "mpi/world/private.h"
#include "ncx-abi.h"

#include <errno.h>
#include <printf.h>
#include <search.h>
#include <string.h>

enum
{
  MAX_FORMAT_ARGUMENTS = 128
};

__thread const void *ncx_callee __attribute__ ((tls_model ("initial-exec")));
int64_t ncx_spreads;

/* Null unless main has hooks.  */
extern const char main_mark __asm__("ncx.built.main")
    __attribute__ ((weak, visibility ("default")));

/* What constructors spread, as a field at file scope, is for main to see.  */

__attribute__ ((constructor)) static void
announce_main (void)
{
  ncx_callee = (const void *)(uintptr_t)(&main_mark != NULL);
}

/* A tree of the functions that have hooks.  Only the main thread uses it.  */
static void *registered;

static int
compare_addresses (const void *first, const void *second)
{
  return ((uintptr_t)first > (uintptr_t)second)
         - ((uintptr_t)first < (uintptr_t)second);
}

void
ncx_callee_register (const void *function)
{
  if (function && ncx_world_on_main_thread ()
      && !tsearch (function, &registered, compare_addresses))
    ncx_fatal (NULL, 0, "out of memory");
}

bool
ncx_callee_is_foreign (const void *callee)
{
  return !callee || !tfind (callee, &registered, compare_addresses);
}

void
ncx_foreign_call (const void **known, const void *callee, const char *file,
                  int line)
{
  if (!ncx_coherence_observer && !ncx_world_in_step ())
    return;
  if (ncx_callee_is_foreign (callee))
    ncx_touch_all (file, line);
  else if (ncx_world_in_step ())
    *known = callee;
}

void
ncx_return (const void *callee, const char *file, int line)
{
  if (ncx_world_in_step () && (uintptr_t)callee != 1
      && ncx_callee_is_foreign (callee))
    ncx_touch_all (file, line);
}

/* Step over an argument of TYPE, and return it if printf would follow it.  */

static const void *
next_pointer (int type, va_list *arguments)
{
  int base = type & ~PA_FLAG_MASK;

  /* NOLINTBEGIN(bugprone-branch-clone): the types differ.  */
  if ((type & PA_FLAG_PTR) || base == PA_STRING || base == PA_WSTRING)
    return va_arg (*arguments, const void *);
  if (base == PA_POINTER)
    (void)va_arg (*arguments, const void *);
  else if (base == PA_DOUBLE && (type & PA_FLAG_LONG_DOUBLE))
    (void)va_arg (*arguments, long double);
  else if (base == PA_DOUBLE || base == PA_FLOAT)
    (void)va_arg (*arguments, double);
  else if (type & (PA_FLAG_LONG | PA_FLAG_LONG_LONG))
    (void)va_arg (*arguments, long long);
  else
    (void)va_arg (*arguments, int);
  /* NOLINTEND(bugprone-branch-clone) */
  return NULL;
}

void
ncx_touch_format (const char *format, va_list arguments, const char *file,
                  int line)
{
  if (!ncx_world_in_step ())
    return;

  int types[MAX_FORMAT_ARGUMENTS] = { 0 };
  ncx_touch_object (format, file, line);
  size_t count = parse_printf_format (format, MAX_FORMAT_ARGUMENTS, types);
  if (count > MAX_FORMAT_ARGUMENTS)
    {
      ncx_touch_all (file, line);
      return;
    }

  va_list rest;
  va_copy (rest, arguments);
  for (size_t i = 0; i < count; i++)
    {
      const void *pointer = next_pointer (types[i], &rest);
      if (pointer)
        ncx_touch_object (pointer, file, line);
    }
  va_end (rest);
}
