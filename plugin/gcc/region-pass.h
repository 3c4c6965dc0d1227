/* The pass that compiles the regions of all directives.  */

#ifndef NCX_GCC_REGION_PASS_H
#define NCX_GCC_REGION_PASS_H

/* Add the pass "ncx", which turns the loops of regions into nests.  */
void ncx_region_pass_register (const char *plugin_name);

#endif
