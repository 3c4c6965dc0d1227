/* The plugin's entry point.  Makefiles pass the same flags to every compiler
   of GCC, so it loads in all of them and acts only in the one for C.  */

#include "gcc/passes-entry.h"

#include "gcc/compat.h"

#include "options.h"
#include "gcc/arguments.h"
#include "gcc/hooks/pass.h"
#include "gcc/directives/pragmas.h"
#include "gcc/reading/summary-notes.h"
#include "gcc/region-pass.h"
#include "gcc/runtime-decls.h"

/* As if the command line ended with -D__NCX__.  */

static void
define_macro ()
{
  lang_hooks.handle_option (OPT_D, "__NCX__", 1, 0, UNKNOWN_LOCATION, NULL);
}

/* Where GCC contracts depends on the shape of the code, so a kernel would
   round differently from its loop.  */

static void
forbid_contraction ()
{
  if (!global_options_set.x_flag_fp_contract_mode
      && !flag_unsafe_math_optimizations)
    flag_fp_contract_mode = FP_CONTRACT_OFF;
}

int
ncx_passes_init (const plugin_name_args *plugin)
{
  ncx_arguments_read (plugin);
  if (lang_GNU_CXX ())
    ncx_pragmas_register_in_cxx (plugin->base_name);
  if (!lang_GNU_C ())
    return 0;

  const char *name = plugin->base_name;
  define_macro ();
  /* GCC must leave #pragma omp to us, and not define _OPENMP.  */
  if (ncx_options.openmp)
    flag_openmp = flag_openmp_simd = false;
  forbid_contraction ();
  ncx_runtime_decls_register (name);
  ncx_pragmas_register (name);
  ncx_region_pass_register (name);
  ncx_summary_notes_register (name);
  ncx_hook_pass_register (name, "ncx");
  return 0;
}
