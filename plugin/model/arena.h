/* Memory for the model of one function, all given back at once.  */

#ifndef NCX_MODEL_ARENA_H
#define NCX_MODEL_ARENA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed memory.  */
void *ncx_arena_allocate (size_t size);
const char *ncx_arena_format (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));
void ncx_arena_release (void);

/* For a search that runs often and keeps nothing: give back all that was
   allocated since the mark.  */
const void *ncx_arena_mark (void);
void ncx_arena_rewind (const void *mark);
/* Such a search has something to keep after all: no rewinding passes here.  */
void ncx_arena_keep (void);

/* ITEMS, or a larger copy if COUNT has reached *CAPACITY.  */
void *ncx_arena_grow (void *items, int count, int *capacity, size_t size);

#ifdef __cplusplus
}
#endif

#define NCX_NEW(type) ((type *)ncx_arena_allocate (sizeof (type)))

#define NCX_VECTOR(type)                                                      \
  struct                                                                      \
  {                                                                           \
    __typeof__ (type) *at;                                                    \
    int count, capacity;                                                      \
  }

#define NCX_PUSH(vector, ...)                                                 \
  ((vector).at = (__typeof__ ((vector).at))ncx_arena_grow (                   \
       (vector).at, (vector).count, &(vector).capacity,                       \
       sizeof (__typeof__ ((vector).at[0]))),                                 \
   (vector).at[(vector).count] = (__VA_ARGS__), (void)(vector).count++)

/* Visit a vector of non-null pointers, which may grow meanwhile.  ITEM_index
   is the position.  */
/* NOLINTBEGIN(bugprone-macro-parentheses): ITEM is a declarator.  */
#define NCX_FOR_EACH(item, vector)                                            \
  for (int item##_index = 0, item##_once = 1; item##_once; item##_once = 0)   \
    for (__typeof__ ((vector).at[0]) item;                                    \
         item##_index < (vector).count                                        \
         && ((item) = (vector).at[item##_index], 1);                          \
         item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
