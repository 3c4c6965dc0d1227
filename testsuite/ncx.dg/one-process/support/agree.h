/* Only rank 0 prints, so a test must show that the others got the same.  */

#ifndef AGREE_H
#define AGREE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __NCX__
void ncx_world_step (uint64_t digest, const char *file, int line);

/* The mark of a function with hooks, so that calling it gathers nothing.  */
const char agree_mark __asm__("ncx.built.ncx_world_step") = 1;
#else
#define ncx_world_step(digest, file, line) ((void)(digest))
#endif

/* The job fails unless VALUE is the same on all ranks.  */
#define AGREE(value) ncx_world_step ((uint64_t)(value), __FILE__, __LINE__)

#define SHOW(expression)                      \
  do                                          \
    {                                         \
      long long shown = (expression);         \
      AGREE (shown);                          \
      printf ("%d: %lld\n", __LINE__, shown); \
    }                                         \
  while (0)

static inline uint64_t
digest (const void *data, size_t size)
{
  uint64_t hash = 14695981039346656037U;

  for (const unsigned char *byte = data; size--; byte++)
    hash = (hash ^ *byte) * 1099511628211U;
  return hash;
}

#endif
