/* Where NCX's parts are.  The Makefile writes one definition for the installed
   driver and one for the driver of the build tree.  */

#ifndef NCX_DRIVER_LAYOUT_H
#define NCX_DRIVER_LAYOUT_H

struct ncx_layout
{
  const char *gcc, *plugin;
  const char *include_dir, *library_dir;
  /* The flags that link each runtime, as one word.  */
  const char *link_threads;
  const char *link_mpi; /* Empty if NCX was built without MPI.  */
};

extern const struct ncx_layout ncx_layout;

#endif
