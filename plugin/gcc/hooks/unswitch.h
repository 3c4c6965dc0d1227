/* Copies of the user's loops without the code that NCX has put in them.  */

#ifndef NCX_GCC_HOOKS_UNSWITCH_H
#define NCX_GCC_HOOKS_UNSWITCH_H

#include "gcc/launch/launch.h"

/* What has been added to the current function, besides hooks.  */
struct ncx_additions
{
  std::vector<ncx_launch> launches;
  std::vector<gcond *> tests;   /* False unless a launch was made.  */
  std::vector<gimple *> stores; /* Only for the profile.  */
};

/* Afterwards, ADDED is of no more use.  */
void ncx_unswitch_loops (const ncx_additions &added);

#endif
