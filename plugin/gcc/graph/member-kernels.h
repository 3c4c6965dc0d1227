/* The inspector and the kernels of a member, as ncx-abi-member.h has them.  */

#ifndef NCX_GCC_GRAPH_MEMBER_KERNELS_H
#define NCX_GCC_GRAPH_MEMBER_KERNELS_H

#include "gcc/emitting/kernel.h"
#include "graph/member.h"

/* The inspector, and then a kernel for each formula.  It sets the
   description's count of keys.  */
std::vector<tree> ncx_member_kernels_build (const ncx_member_plan *member,
                                            ncx_arguments &arguments);

#endif
