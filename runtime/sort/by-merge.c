/* NCX_SORT=merge: each sorter sorts its part, and the parts are merged in
   pairs until the first sorter has them all.  */

#include "sort/sorters.h"

void
ncx_sort_by_merge (struct ncx_sorters *sorters)
{
  ncx_sorters_sort_parts (sorters);
  for (int width = 2; width / 2 < sorters->count; width *= 2)
    {
      for (int k = 0; k < sorters->part_count; k++)
        {
          struct ncx_part *part = &sorters->parts[k];
          part->slices[part->id - part->id % width].high = part->count;
        }
      sorters->medium->exchange (sorters);
      ncx_sorters_merge_parts (sorters);
    }
}
