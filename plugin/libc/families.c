/* Lists of the C library's functions, for what their effects do not tell.  */

#include "libc/families.h"

#include <errno.h>
#include <string.h>

bool
ncx_names_include (const char *names, const char *name)
{
  size_t length = strlen (name);

  for (const char *at = names; length && (at = strstr (at, name)); at++)
    if ((at == names || at[-1] == ' ')
        && (at[length] == ' ' || at[length] == '\0'))
      return true;
  return false;
}

bool
ncx_libc_is_in (const char *name, enum ncx_libc_family family)
{
  static const char *const members[] = {
    [NCX_LIBC_RANDOM] = "rand random",
    [NCX_LIBC_RAND48] = "drand48 lrand48 mrand48",
    [NCX_LIBC_FORMATTING] = "sprintf snprintf",
    [NCX_LIBC_PRINTING] = ("printf puts putchar fprintf fputs fputc putc "
                           "fwrite fflush __printf_chk __fprintf_chk"),
    [NCX_LIBC_BLIND] = "rand random drand48 clock omp_get_wtime",
    [NCX_LIBC_VECTOR] = "exp log pow expf logf powf",
  };
  return ncx_names_include (members[family], name);
}

#define IN_ANY_PRECISION(name) #name " " #name "f " #name "l "

int
ncx_libc_only_error (const char *name)
{
  /* clang-format off */
  static const char domain[]
    = IN_ANY_PRECISION (acos) IN_ANY_PRECISION (acosh) IN_ANY_PRECISION (asin)
      IN_ANY_PRECISION (cos) IN_ANY_PRECISION (fmod) IN_ANY_PRECISION (sin)
      IN_ANY_PRECISION (sqrt) IN_ANY_PRECISION (tan);
  static const char range[]
    = IN_ANY_PRECISION (atan2) IN_ANY_PRECISION (cosh) IN_ANY_PRECISION (erfc)
      IN_ANY_PRECISION (exp) IN_ANY_PRECISION (exp2) IN_ANY_PRECISION (expm1)
      IN_ANY_PRECISION (hypot) IN_ANY_PRECISION (sinh);
  /* clang-format on */
  return ncx_names_include (domain, name)  ? EDOM
         : ncx_names_include (range, name) ? ERANGE
                                           : 0;
}
