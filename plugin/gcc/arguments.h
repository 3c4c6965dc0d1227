/* From -fplugin-arg-ncx-KEY[=VALUE] to ncx_options.  */

#ifndef NCX_GCC_ARGUMENTS_H
#define NCX_GCC_ARGUMENTS_H

#include "gcc/compat.h"

/* Fill ncx_options, reporting each argument that makes no sense.  */
void ncx_arguments_read (const plugin_name_args *plugin);

#endif
