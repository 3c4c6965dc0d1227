/* What a process inherits: its environment, its descriptors and the buffering
   of its standard streams.  The launcher and MPI change all three.  Here every
   rank gets what a single process would have had, and so do its children.  */

#include "core/fatal.h"
#include "mpi/alone.h"
#include "mpi/libc/descriptors.h"
#include "mpi/libc/streams.h"
#include "mpi/world/collective.h"
#include "speculate/output.h"

#include <argz.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Inherited files beyond this number are not looked for.  */
enum
{
  MAX_INHERITED = 1024
};

static bool is_launched;

/* Which descriptors the program had before MPI started: from the user, as with
   3<file, or from a library's constructor.  */
static bool is_inherited[MAX_INHERITED];

static bool
starts_with_any (const char *text, const char *const *prefixes)
{
  for (; *prefixes; prefixes++)
    if (strncmp (text, *prefixes, strlen (*prefixes)) == 0)
      return true;
  return false;
}

/* Call VISIT for each open descriptor beyond the standard three.  */

static void
visit_descriptors (void (*visit) (int fd))
{
  DIR *directory = opendir ("/proc/self/fd");

  if (!directory)
    return;
  for (const struct dirent *entry; (entry = readdir (directory));)
    {
      int fd = atoi (entry->d_name);
      if (fd > STDERR_FILENO && fd != dirfd (directory))
        visit (fd);
    }
  closedir (directory);
}

/* The pipes and sockets that a launcher leaves open are its own.  */

static void
note_descriptor (int fd)
{
  struct stat status;

  if (fd < MAX_INHERITED)
    is_inherited[fd]
        = !is_launched
          || (fstat (fd, &status) == 0 && S_ISREG (status.st_mode));
}

__attribute__ ((constructor (NCX_WORLD_PRIORITY - 1))) static void
note_inheritance (void)
{
  is_launched = getenv ("PMI_RANK") || getenv ("PMIX_RANK");
  visit_descriptors (note_descriptor);
}

/* Give all ranks rank 0's environment, without the launcher's variables: a
   child that saw those would take itself for a rank.  */

static void
share_variables (void)
{
  static const char *const launchers[] = {
    "PMI_",  "PMIX_",     "OMPI_",      "PRTE_",
    "HYDI_", "MPI_LOCAL", "MPIR_CVAR_", "GFORTRAN_UNBUFFERED_PRECONNECTED=",
    NULL
  };
  static char *variables;
  size_t size = 0;

  for (char **it = environ; *it; it++)
    if (!starts_with_any (*it, launchers)
        && argz_add (&variables, &size, *it) != 0)
      ncx_fatal (NULL, 0, "out of memory");
  ncx_call_share ("environ", 0, &size, sizeof size);
  variables = ncx_reallocate (variables, size, 1);
  ncx_call_share ("environ", 0, variables, size);
  environ = ncx_allocate (argz_count (variables, size) + 1, sizeof *environ);
  argz_extract (variables, size, environ);
}

/* A constructor's descriptor may have another number on each rank.  */

static void
classify_descriptor (int fd)
{
  if (fd >= MAX_INHERITED || !is_inherited[fd])
    {
      fcntl (fd, F_SETFD, FD_CLOEXEC);
      ncx_descriptor_set_kind (fd, NCX_FD_JOB);
    }
  else if ((fcntl (fd, F_GETFL) & O_ACCMODE) == O_WRONLY)
    ncx_descriptor_set_kind (fd, NCX_FD_OUTPUT);
  else
    ncx_descriptor_set_kind (fd, NCX_FD_SHARED);
}

static void
share_descriptors (void)
{
  visit_descriptors (classify_descriptor);
  ncx_descriptor_set_kind (STDIN_FILENO, NCX_FD_SHARED);
  ncx_descriptor_set_kind (STDOUT_FILENO, NCX_FD_OUTPUT);
  ncx_descriptor_set_kind (STDERR_FILENO, NCX_FD_OUTPUT);
}

/* The nearest ancestor that is a launcher, or 0 if it is on another node.  */

static pid_t
find_launcher (void)
{
  static const char *const launchers[]
      = { "mpiexec", "mpirun", "orterun", "prterun", NULL };
  char path[64], name[32];

  for (int process = getppid (), parent; process > 1; process = parent)
    {
      snprintf (path, sizeof path, "/proc/%d/stat", process);

      FILE *file = fopen (path, "r");
      if (!file)
        break;

      int fields = fscanf (file, "%*d (%31[^)]) %*c %d", name, &parent);
      fclose (file);
      if (fields != 2)
        break;
      if (starts_with_any (name, launchers))
        return process;
    }
  return 0;
}

/* Does standard output end at a terminal, beyond the launcher's pipe?  */

static bool
is_interactive (void)
{
  static const char *const terminals[] = { "/dev/pts/", "/dev/tty", NULL };
  pid_t launcher = is_launched ? find_launcher () : 0;
  char path[64], target[64] = "";

  snprintf (path, sizeof path, "/proc/%d/fd/1", launcher);
  if (readlink (path, target, sizeof target - 1) < 0)
    return isatty (STDOUT_FILENO);
  return starts_with_any (target, terminals);
}

/* MPICH leaves standard output unbuffered.  How it is buffered decides its
   order with the output of children, and a prompt is flushed by reading from a
   stream that goes by lines.  */

static void
buffer_standard_streams (void)
{
  static char input[NCX_STREAM_BYTES], output[NCX_STREAM_BYTES];
  bool by_lines = ncx_call_share (
      "stdout", ncx_world.rank == 0 && is_interactive (), NULL, 0);

  setvbuf (stdout, output, by_lines ? _IOLBF : _IOFBF, sizeof output);
  ncx_output_note_own_buffer (output);
  if (ncx_world.size > 1)
    setvbuf (stdin, input, by_lines ? _IOLBF : _IOFBF, sizeof input);
}

static void
require (bool holds, const char *why)
{
  if (ncx_world.size == 1)
    return;
  ncx_call_step ("start", 0);
  if (!ncx_collective_all (holds))
    ncx_alone_begin (why);
}

__attribute__ ((constructor (NCX_WORLD_PRIORITY + 1))) static void
start_libc (void)
{
  if (is_launched || ncx_world.size > 1)
    share_variables ();
  buffer_standard_streams ();
  share_descriptors ();
  /* Or it would read /dev/urandom when some rank first makes a profile.  */
  json_object_seed (0);
  require (ncx_world.size == 1 || ncx_descriptors_start (),
           "a rank has too few descriptors");
  require (ncx_world.size == 1 || ncx_streams_start (),
           "this C library's streams cannot be shared");
  require (
      ncx_interpose_start (),
      "the C library is loaded before libncx-mpi; link the executable "
      "with that, ahead of any -lc or -lpthread, or name it in LD_PRELOAD");
  errno = 0;
}
