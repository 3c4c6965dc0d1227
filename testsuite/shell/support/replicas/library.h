#include <setjmp.h>

enum
{
  N = 100000
};

double *library_allocate (void);
void library_free (double *values);
void library_fail (jmp_buf handler);
double library_call (void (*step) (double *), double *values);

double *compute (void);
