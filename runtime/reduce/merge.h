/* Merging the partial values of results and of integer arrays.  */

#ifndef NCX_REDUCE_MERGE_H
#define NCX_REDUCE_MERGE_H

#include "ncx-abi.h"

/* The part of no iterations, in a result with RULE.  */
struct ncx_result ncx_result_empty (const struct ncx_result_rule *rule);

/* Fold LATER into INTO, unless it is a floating sum or follows another.
   Returns whether LATER won, so that its followers must go along.  */
bool ncx_result_merge (const struct ncx_result_rule *rule,
                       struct ncx_result *into,
                       const struct ncx_result *later);

/* Fold into INTO those of COUNT integer VALUES that IS_SKIPPED, which may be
   NULL, does not mark.  */
void ncx_integers_fold (enum ncx_merge merge, struct ncx_result *into,
                        const uint64_t *values, const bool *is_skipped,
                        int count);

/* Make RESULTS, one for each of NEST's, the parts of no iterations.  */
void ncx_results_clear (const struct ncx_nest *nest,
                        struct ncx_result *results);

/* Fold LATER into INTO.  Floating sums are left alone.  Only in an
   NCX_NEST_ORDERED nest must LATER be the part that comes next.  */
void ncx_results_merge (const struct ncx_nest *nest, struct ncx_result *into,
                        const struct ncx_result *later);

/* Fill SIZE bytes with the identity of an integer GROUP.  */
void ncx_elements_clear (const struct ncx_group *group, void *elements,
                         size_t size);

/* Fold SIZE bytes of OTHER into INTO.  Where OTHER has the identity INTO is
   not touched, and need not exist.  */
void ncx_elements_merge (const struct ncx_group *group, void *into,
                         const void *other, size_t size);

#endif
