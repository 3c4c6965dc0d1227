/* Each loop of strips.c has strips in its tiles, and in its ordered stages.  */
/* { dg-final { scan-assembler-times {call\s+ncx_strip_begin} 4 } } */

#include "strips.c" /* NOLINT(bugprone-suspicious-include) */
