/* A plugin works only in the GCC whose headers it was built with.  */

#ifndef NCX_GCC_VERSION_CHECK_H
#define NCX_GCC_VERSION_CHECK_H

#include "compat.h"

/* Is RUNNING that GCC?  If not, say how PLUGIN can be rebuilt.  */
bool ncx_version_check (const plugin_name_args *plugin,
                        const plugin_gcc_version *running);

#endif
