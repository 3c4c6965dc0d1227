/* The threads or the ranks that sort together.  Each sorter holds a part, and
   the parts in order make up the sequence.  A method is a series of steps, in
   each of which all sorters compute, or all communicate.  */

#ifndef NCX_SORT_SORTERS_H
#define NCX_SORT_SORTERS_H

#include "core/range.h"
#include "sort/order.h"

struct ncx_part
{
  int id;
  int64_t count, capacity;
  char *block;
  char *data, *spare; /* Its halves, or it and a lodging, in either order. */
  struct ncx_segment *slices; /* What the next exchange sends, by receiver.  */
  int64_t *starts; /* Where the last put each sender's, and then the end.  */
};

struct ncx_sorters;

/* How steps are taken.  */
struct ncx_medium
{
  /* Call FN for each part in this process.  Only FN may compare.  */
  void (*each) (struct ncx_sorters *sorters,
                void (*fn) (void *data, int64_t part), void *data);

  /* TABLE has a row of ROW_SIZE bytes for each sorter, which that sorter has
     filled.  Give everybody all rows.  */
  void (*gather) (struct ncx_sorters *sorters, void *table, size_t row_size);

  /* Replace each part by the slices sent to it, in the order of the senders.
     Slices may overlap, and are cleared.  */
  void (*exchange) (struct ncx_sorters *sorters);
};

enum
{
  NCX_SORTER_TABLES = 4
};

struct ncx_sorters
{
  const struct ncx_medium *medium;
  struct ncx_order order;
  int64_t total; /* Elements; at least COUNT.  */
  int count;
  /* If not NULL, the sequence itself, in which each part lodges at its own
     position.  That spares a copy, but a sort there cannot start again.  */
  char *lodging;
  int part_count; /* In this process.  */
  struct ncx_part *parts;

  /* Kept here, since a method may be abandoned at any step.  */
  void *tables[NCX_SORTER_TABLES];
  int table_count;
};

/* Given MEDIUM, ORDER, TOTAL and COUNT, make PART_COUNT parts, numbered from
   FIRST.  Each has its even share of elements, for the caller to fill in.  */
void ncx_sorters_start (struct ncx_sorters *sorters, int first,
                        int part_count);
void ncx_sorters_finish (struct ncx_sorters *sorters);

/* Room for COUNT things of SIZE bytes that lasts as long as SORTERS.  */
void *ncx_sorters_table (struct ncx_sorters *sorters, int64_t count,
                         size_t size);

/* Sort each part by itself.  */
void ncx_sorters_sort_parts (struct ncx_sorters *sorters);

/* Merge the sorted slices that each part has received.  */
void ncx_sorters_merge_parts (struct ncx_sorters *sorters);

/* For a medium: return room for what PART->starts says is coming, and later
   make that the part.  */
char *ncx_part_make_room (const struct ncx_sorters *sorters,
                          struct ncx_part *part);
void ncx_part_accept (const struct ncx_sorters *sorters, struct ncx_part *part,
                      char *room);

/* The methods.  Each starts from even parts and leaves the sequence sorted. */
typedef void ncx_sort_method (struct ncx_sorters *sorters);
ncx_sort_method ncx_sort_by_merge, ncx_sort_by_split, ncx_sort_by_replicate,
    ncx_sort_by_sample;

#endif
