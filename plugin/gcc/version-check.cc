/* GCC's own check compares all of configure's arguments, which relocated
   builds such as conda's fail against their own headers.  The release and
   the target are what fix the layout of GCC's data.  */

#include "version-check.h"

/* Defines variables, so it cannot be in compat.h.  */
#include "plugin-version.h"

/* For example, "12.2.0 for x86_64-linux-gnu".  */

static std::string
describe (const plugin_gcc_version *version)
{
  static const char key[] = "--target=";
  std::string text = version->basever;
  if (const char *target = strstr (version->configuration_arguments, key))
    {
      target += strlen (key);
      text += " for " + std::string (target, strcspn (target, " "));
    }
  return text;
}

bool
ncx_version_check (const plugin_name_args *plugin,
                   const plugin_gcc_version *running)
{
  std::string built = describe (&gcc_version), found = describe (running);
  if (built == found)
    return true;

  error_at (UNKNOWN_LOCATION, "%qs was built for GCC %s, but this is GCC %s",
            plugin->full_name, built.c_str (), found.c_str ());
  inform (
      UNKNOWN_LOCATION,
      "rebuild NCX with %<./configure --with-gcc=PROGRAM && make install%>, "
      "where PROGRAM runs this compiler");
  return false;
}
