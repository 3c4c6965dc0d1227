/* The bundles of vector-members.c transpose, so nothing is prefetched.  */
/* { dg-final { scan-assembler unpckhpd } } */
/* { dg-final { scan-assembler-not prefetch } } */

#include "vector-members.c" /* NOLINT(bugprone-suspicious-include) */
