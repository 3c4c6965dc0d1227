/* What ncx-passes.so offers to ncx.so.  */

#ifndef NCX_GCC_PASSES_ENTRY_H
#define NCX_GCC_PASSES_ENTRY_H

struct plugin_name_args;

/* Zero on success, as for plugin_init.  */
typedef int ncx_passes_entry (const plugin_name_args *plugin);

extern "C" ncx_passes_entry ncx_passes_init;

#endif
