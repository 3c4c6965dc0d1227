/* ncx.so: check that this is the GCC we were built for, and only then load
   the plugin proper, ncx-passes.so, from the same folder.

   GCC resolves all of a plugin's symbols before it calls it, and releases
   differ in their symbols, those for diagnostics included.  So this file uses
   none, and writes to standard error itself.  */

#include <dlfcn.h>

#include "gcc/passes-entry.h"

/* Not compat.h: some of its headers emit code that refers to GCC.  */
#define INCLUDE_MEMORY
#define INCLUDE_STRING
#include "gcc-plugin.h"
#include "plugin-version.h"

int plugin_is_GPL_compatible;

/* For example, "12.2.0 for x86_64-linux-gnu".  The release and the target fix
   the layout of GCC's data.  GCC's own check compares all of configure's
   arguments, which conda's builds fail against their own headers.  */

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

static bool
check_version (const plugin_name_args *plugin,
               const plugin_gcc_version *running)
{
  std::string built = describe (&gcc_version), found = describe (running);
  if (built != found)
    fprintf (stderr,
             "ncx: %s was built for GCC %s, but this is GCC %s\n"
             "ncx: rebuild NCX with './configure --with-gcc=PROGRAM && make "
             "clean install', where PROGRAM runs this GCC\n",
             plugin->full_name, built.c_str (), found.c_str ());
  return built == found;
}

/* GCC may have found this file on the loader's path, or through a link.  */

static std::string
passes_path ()
{
  Dl_info self;
  char real[PATH_MAX];
  if (!dladdr (&gcc_version, &self) || !realpath (self.dli_fname, real))
    return "ncx-passes.so";
  return std::string (real, strrchr (real, '/')) + "/ncx-passes.so";
}

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *version)
{
  if (!check_version (plugin, version))
    return 1;
  void *passes = dlopen (passes_path ().c_str (), RTLD_NOW);
  void *entry = passes ? dlsym (passes, "ncx_passes_init") : NULL;
  if (!entry)
    {
      fprintf (stderr, "ncx: %s\n", dlerror ());
      return 1;
    }
  return reinterpret_cast<ncx_passes_entry *> (entry) (plugin);
}
