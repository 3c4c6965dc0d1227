/* The processor's vector units, each with its own build of functions.h.  */

#ifndef NCX_LIBM_UNITS_H
#define NCX_LIBM_UNITS_H

#include "ncx-abi-libm.h"

/* Arguments of one function, as ncx_strip_call takes them.  */
struct ncx_libm_rows
{
  char *first;
  int64_t row_count, count;
  int64_t lanes; /* Of a full row.  */
};

/* Replace the arguments in ROWS by FUNCTION's results wherever those are sure
   to be libm's.  Set a bit of DOUBTS, which starts as zeros, for each argument
   that is left: number ROW * LANES + POSITION.  Raises only "inexact".  */
typedef void ncx_libm_unit (int function, const struct ncx_libm_rows *rows,
                            uint64_t *doubts);

ncx_libm_unit ncx_libm_avx2, ncx_libm_avx512;

enum
{
  NCX_LIBM_TABLE_BITS = 4, /* Two of the widest vectors hold a table.  */
  NCX_LIBM_TABLE_SIZE = 1 << NCX_LIBM_TABLE_BITS
};

/* The bits of 47/64.  A logarithm's argument is scaled to lie between that and
   its double.  The tables cut this range evenly by bits, so that 1 is the
   middle of an interval.  */
#define NCX_LIBM_LOG_START UINT64_C (0x3fe7800000000000)

/* A name with _high and _low is a sum of two doubles.  */
struct ncx_libm_tables
{
  /* 2^(J/16).  */
  _Alignas(NCX_ROW_ALIGNMENT) double power_high[NCX_LIBM_TABLE_SIZE];
  double power_low[NCX_LIBM_TABLE_SIZE];
  /* About 1 over the middle of interval J, and minus the logarithm of that. */
  double inverse[NCX_LIBM_TABLE_SIZE];
  double log_high[NCX_LIBM_TABLE_SIZE], log_low[NCX_LIBM_TABLE_SIZE];
  /* Like LOG_HIGH it is a multiple of 2^-42, so that the two add exactly.  */
  double ln2_high, ln2_low;
  double step_high, step_low; /* ln 2 / 16.  */
};

/* Valid once ncx_libm_unit_find has returned a unit.  */
extern struct ncx_libm_tables ncx_libm_tables;

/* The widest unit that gives the bits of the program's libm in the calling
   thread's floating-point modes, or NULL.  */
ncx_libm_unit *ncx_libm_unit_find (void);

/* Has the calling thread raised "inexact"?  Until it has, a unit would raise
   that for results which libm finds exactly.  */
bool ncx_libm_is_inexact (void);

#endif
