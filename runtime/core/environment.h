/* The NCX_* environment variables.  An empty value counts as unset, and a bad
   one ends the program with a message that lists the good ones.  */

#ifndef NCX_CORE_ENVIRONMENT_H
#define NCX_CORE_ENVIRONMENT_H

#include <stdbool.h>
#include <stdint.h>

struct ncx_settings
{
  int64_t min_work; /* Less is not shared; 0 also means never back off.  */
  int64_t cache;    /* Bytes of one core's own cache.  */
  bool strict;
  /* Some code was compiled with -ffast-math, so a kernel's vectors, its last
     iterations and the user's loop may each round in their own way.  For
     results to repeat, no clock may choose between them.  */
  bool repeats;
  const char *profile, *trace, *plot; /* Absolute file names, or NULL.  */
  const char *layout;                 /* Of graphs; NULL for the default.  */
  bool wants_layout;                  /* Even where it does not pay.  */
};

extern struct ncx_settings ncx_settings;

/* Fill that in, once, when the library is loaded.  Another constructor of the
   same priority that needs the settings calls this first.  */
__attribute__ ((constructor (101))) void ncx_settings_read (void);

/* The position of NAME's value among CHOICES, which end with NULL, or UNSET.
 */
int ncx_environment_choice (const char *name, const char *const *choices,
                            int unset);

/* NAME's value, a positive number of bytes such as 64M, or UNSET.  */
int64_t ncx_environment_size (const char *name, int64_t unset);

#endif
