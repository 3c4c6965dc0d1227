/* A function with two assertions.  */

#include <assert.h>

double
checked (double first, double later)
{
  assert (first != 1);
  assert (later != 1);
  return first + later;
}
