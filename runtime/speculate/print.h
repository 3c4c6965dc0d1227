/* sprintf and snprintf, as a clone imitates them.  */

#ifndef NCX_SPECULATE_PRINT_H
#define NCX_SPECULATE_PRINT_H

#include "speculate/clone.h"

/* Print into the ROOM bytes at TO.  ARGUMENTS start with the format.  */
int ncx_imitate_print (struct ncx_clone *clone, char *to, size_t room,
                       const uint64_t *arguments);

#endif
