/* The storage that an item of a clause names: s, g->e, a[:n], a[0:n][:m].  */

#ifndef NCX_GCC_DIRECTIVES_STORAGE_ITEM_H
#define NCX_GCC_DIRECTIVES_STORAGE_ITEM_H

#include "gcc/directives/expression.h"

struct ncx_storage_item
{
  location_t where;
  tree designator; /* What stands before the sections.  */
  /* The type of the designator or, with sections, of what they select.  */
  tree element_type;
  /* These hold only with sections.  */
  tree base;                 /* The designator's value: a pointer.  */
  tree first;                /* Where the outermost section starts.  */
  std::vector<tree> extents; /* One for each section.  */
  bool has_rows; /* The first section is of pointers to the others.  */
};

/* Parse an item, and check its sections against its type.  Return false after
   an error.  It must be contiguous unless it MAY_HAVE_ROWS.  */
bool ncx_item_parse (ncx_parser parser, ncx_storage_item *item,
                     bool may_have_rows = false);

/* Its address, as a void *; error_mark_node after an error.  */
tree ncx_item_address (const ncx_storage_item &item);

/* Its size in bytes, or that of one row if it has rows, as a size_t.  */
tree ncx_item_size (const ncx_storage_item &item);

/* Add a note that shows where its variable or member is declared.  */
void ncx_item_show_declaration (const ncx_storage_item &item);

#endif
