/* What a command line asks for.  */

#ifndef NCX_DRIVER_REQUEST_H
#define NCX_DRIVER_REQUEST_H

#include "words.h"

struct ncx_request
{
  struct ncx_words gcc_arguments; /* With --ncx-KEY respelt for gcc.  */
  bool help, version, show;
  bool mpi;
  bool openmp; /* --ncx-openmp.  */
  bool from_response_file;
  bool has_linker_input; /* Or a source that becomes one.  */
  bool stops_before_link;
  bool links_statically;
  bool links_library; /* A shared one.  */
  bool names_output;
  const char *output_suffix; /* For -c and -S; otherwise NULL.  */
  const char *model;         /* A PHML file among the sources, or NULL.  */
};

struct ncx_request ncx_request_parse (int argc, char **argv);

/* Does WORD link a library that libncx-mpi must stand in front of?  */
bool ncx_request_names_system (const char *word);

#endif
