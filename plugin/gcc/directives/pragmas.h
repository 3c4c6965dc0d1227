/* #pragma ncx, and #pragma scop under --ncx-scop.  */

#ifndef NCX_GCC_DIRECTIVES_PRAGMAS_H
#define NCX_GCC_DIRECTIVES_PRAGMAS_H

void ncx_pragmas_register (const char *plugin_name);

/* In C++ a directive only gets a warning.  */
void ncx_pragmas_register_in_cxx (const char *plugin_name);

#endif
