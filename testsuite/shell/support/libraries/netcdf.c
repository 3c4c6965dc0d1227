/* The classic format, and then the one that HDF5 writes.  */

#include <netcdf.h>
#include <stdlib.h>

static void
check (int error)
{
  if (error)
    abort ();
}

static void
write_and_read (const char *path, int format, double *u, size_t n)
{
  int file, axis, variable;

  check (nc_create (path, NC_NOCLOBBER | format, &file));
  check (nc_def_dim (file, "x", n, &axis));
  check (nc_def_var (file, "u", NC_DOUBLE, 1, &axis, &variable));
  check (nc_enddef (file));
  check (nc_put_var_double (file, variable, u));
  check (nc_close (file));
  check (nc_open (path, NC_NOWRITE, &file));
  check (nc_get_vara_double (file, variable, &(size_t){ 0 },
                             &(size_t){ n - 1 }, u + 1));
  check (nc_close (file));
}

void
use_library (double *u, int n)
{
  write_and_read ("data", 0, u, n);
  write_and_read ("data.h5", NC_NETCDF4, u, n);
}
