/* Reading the NCX_* environment variables.  */

#include "core/environment.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/fatal.h"
#include "ncx-abi-queue.h"
#include "ncx-abi.h"

/* A few microseconds, which is what testing and launching a nest costs.  */
enum
{
  DEFAULT_MIN_WORK = 8192
};

enum
{
  SMALLEST_CACHE = 256 << 10
};

struct ncx_settings ncx_settings = { .min_work = DEFAULT_MIN_WORK };
int64_t ncx_launch_floor = DEFAULT_MIN_WORK;
int ncx_queues_in_use;

static const char *
value_of (const char *name)
{
  const char *value = secure_getenv (name);
  return value && *value ? value : NULL;
}

int
ncx_environment_choice (const char *name, const char *const *choices,
                        int unset)
{
  const char *value = value_of (name);
  if (!value)
    return unset;

  char valid[256] = "";
  for (int k = 0; choices[k]; k++)
    {
      if (strcmp (value, choices[k]) == 0)
        return k;
      size_t used = strlen (valid);
      snprintf (valid + used, sizeof valid - used, "%s%s", k ? ", " : "",
                choices[k]);
    }
  ncx_fatal (NULL, 0, "%s is '%.200s'; valid values are: %s", name, value,
             valid);
}

/* NAME's value, a whole number from 0 up, or UNSET.  */

static int64_t
read_count (const char *name, int64_t unset)
{
  const char *value = value_of (name);
  if (!value)
    return unset;

  int saved_errno = errno;
  char *end;
  errno = 0;
  int64_t count = strtoll (value, &end, 10);
  if (!isdigit ((unsigned char)*value) || *end || errno)
    ncx_fatal (NULL, 0,
               "%s is '%.200s'; valid values are whole numbers from 0 up",
               name, value);
  errno = saved_errno;
  return count;
}

int64_t
ncx_environment_size (const char *name, int64_t unset)
{
  static const char units[] = "KMGT";
  const char *value = value_of (name);
  if (!value)
    return unset;

  int saved_errno = errno;
  char *end;
  int64_t count = strtoll (value, &end, 10);
  const char *unit
      = *end ? strchr (units, toupper ((unsigned char)*end)) : NULL;
  int shift = unit ? 10 * (int)(unit - units + 1) : 0;
  if (!isdigit ((unsigned char)*value) || end[unit != NULL] || count == 0
      || count >= INT64_MAX >> shift)
    ncx_fatal (NULL, 0,
               "%s is '%.200s'; valid values are positive numbers of bytes, "
               "perhaps with K, M, G or T, such as 64M",
               name, value);
  errno = saved_errno;
  return count << shift;
}

static bool
can_be_written (const char *path)
{
  struct stat status;
  if (stat (path, &status) != 0)
    return errno == ENOENT && access (dirname (strdupa (path)), W_OK) == 0;
  errno = EISDIR;
  return !S_ISDIR (status.st_mode) && access (path, W_OK) == 0;
}

/* The file that NAME asks for.  It is written at exit, when the directory may
   have changed and a mistake would cost the whole run.  */

static const char *
output_file (const char *name)
{
  const char *value = value_of (name);
  if (!value)
    return NULL;

  char *directory = *value == '/' ? NULL : get_current_dir_name ();
  char *path;
  if (asprintf (&path, "%s%s%s", directory ? directory : "",
                directory ? "/" : "", value)
          < 0
      || !can_be_written (path))
    ncx_fatal (NULL, 0, "%s is '%.200s', which cannot be written: %s", name,
               value, strerror (errno));
  free (directory);
  return path;
}

/* The C library answers 0 where it does not know.  */

static int64_t
own_cache (void)
{
  long size = sysconf (_SC_LEVEL2_CACHE_SIZE);
  return size > SMALLEST_CACHE ? size : SMALLEST_CACHE;
}

/* The plugin defines it in each object that is compiled with -ffast-math.  */
extern const char ncx_fast_math __attribute__ ((weak, visibility ("default")));

void
ncx_settings_read (void)
{
  static const char *const switches[] = { "0", "1", NULL };
  static const char *const layouts[]
      = { "auto",  "source", "first-read", "p1",       "p2", "p3",
          "p1+p2", "p1+p3",  "p2+p3",      "p1+p2+p3", NULL };
  static bool is_read;
  if (is_read)
    return;
  is_read = true;

  int saved_errno = errno;
  struct ncx_settings settings;
  settings.min_work = read_count ("NCX_MIN_WORK", DEFAULT_MIN_WORK);
  settings.cache = ncx_environment_size ("NCX_CACHE", own_cache ());
  settings.strict = ncx_environment_choice ("NCX_STRICT", switches, 0);
  settings.repeats = &ncx_fast_math != NULL;
  settings.profile = output_file ("NCX_PROFILE");
  settings.trace = output_file ("NCX_TRACE");
  settings.plot = output_file ("NCX_PLOT");
  int layout = ncx_environment_choice ("NCX_LAYOUT", layouts, -1);
  settings.layout = layout > 0 ? layouts[layout] : NULL;
  settings.wants_layout = layout >= 0 || settings.plot;
  ncx_settings = settings;

  ncx_launch_floor
      = settings.strict || settings.wants_layout ? 0 : settings.min_work;
  errno = saved_errno;
}
