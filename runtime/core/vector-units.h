/* Marks a function whose loops are to be vectorised for each width of vector,
   the best being chosen when the library is loaded.  */

#ifndef NCX_CORE_VECTOR_UNITS_H
#define NCX_CORE_VECTOR_UNITS_H

#ifdef __x86_64__
#define NCX_FOR_EACH_VECTOR_UNIT                                              \
  __attribute__ ((target_clones ("avx512f", "avx2", "default"),               \
                  optimize ("tree-vectorize", "vect-cost-model=dynamic")))
#else
#define NCX_FOR_EACH_VECTOR_UNIT                                              \
  __attribute__ ((optimize ("tree-vectorize", "vect-cost-model=dynamic")))
#endif

#endif
