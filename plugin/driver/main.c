/* ncxcc: gcc with the NCX plugin and runtime added.  */

#include "keys.h"
#include "layout.h"
#include "phml.h"
#include "request.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void
print_help (void)
{
  puts ("Usage: ncxcc [OPTION]... FILE...\n"
        "Compile C with gcc, running '#pragma ncx' regions on threads or MPI "
        "ranks.\nA FILE may also be a PHML model.\n");
  ncx_keys_describe ();
  printf ("  -show                 print the gcc command and do not run it\n"
          "  --help                print this help\n"
          "  --version             print the versions of NCX and gcc\n"
          "  @FILE                 read more arguments from FILE\n\n"
          "Give the same --ncx-target when compiling and when linking.\n"
          "Every other argument goes to gcc: see '%s --help'.\n",
          ncx_layout.gcc);
}

/* A bare -show includes the runtime, as mpicc's does.  */

static bool
needs_runtime (const struct ncx_request *request)
{
  return !request->stops_before_link
         && (request->has_linker_input || request->show);
}

static void
add_runtime (struct ncx_words *command, const struct ncx_request *request)
{
  if (request->links_statically)
    ncx_driver_fail ("cannot link with '-static': the NCX runtime is a "
                     "shared library");
  ncx_words_add (command, "-L%s", ncx_layout.library_dir);
  ncx_words_add (command, "-Xlinker");
  ncx_words_add (command, "-rpath=%s", ncx_layout.library_dir);
  if (request->mpi && !request->links_library)
    ncx_words_add (command, "-Wl,-l:ncx-front.o,-ldl");
  ncx_words_add (command, "%s",
                 request->mpi ? ncx_layout.link_mpi : ncx_layout.link_threads);
#if __GLIBC_PREREQ(2, 32) /* Earlier, dlopen fails on such a library.  */
  /* The loader then finds the runtime before the C library, even for an
     executable that was linked without it.  */
  if (request->mpi && request->links_library)
    ncx_words_add (command, "-Wl,--auxiliary=libncx-mpi.so");
#endif
}

static void
add_arguments (struct ncx_words *command, const struct ncx_request *request)
{
  for (size_t i = 0; i < request->gcc_arguments.count; i++)
    {
      const char *word = request->gcc_arguments.word[i];

      if (request->mpi && needs_runtime (request)
          && ncx_request_names_system (word))
        ncx_words_add (command, "-Wl,--push-state,--no-as-needed,-Bdynamic,"
                                "-lncx-mpi,--pop-state");
      ncx_words_add (command, "%s", word);
    }
}

/* A model needs libm.  gcc sees its C under no name, and so cannot name the
   output after it.  */

static void
add_model_options (struct ncx_words *command,
                   const struct ncx_request *request)
{
  if (needs_runtime (request))
    ncx_words_add (command, "-lm");
  else if (request->output_suffix && !request->names_output)
    ncx_words_add (command, "-o%s",
                   ncx_phml_rename (request->model, request->output_suffix));
}

static struct ncx_words
gcc_command (const struct ncx_request *request)
{
  struct ncx_words command = { 0 };

  ncx_words_add (&command, "%s", ncx_layout.gcc);
  /* The plugin must come before its arguments, and the runtime after the
     objects that use it.  */
  ncx_words_add (&command, "-fplugin=%s", ncx_layout.plugin);
  /* Static data and functions then have the same addresses on every rank.  A
     later -pie or -shared overrides it.  */
  if (request->mpi && needs_runtime (request))
    ncx_words_add (&command, "-no-pie");
  add_arguments (&command, request);
  ncx_words_add (&command, "-idirafter%s", ncx_layout.include_dir);
  if (request->model)
    add_model_options (&command, request);
  if (needs_runtime (request))
    add_runtime (&command, request);
  if (needs_runtime (request) && request->openmp)
    ncx_words_add (&command, "-lgomp");
  return command;
}

/* COMMAND with its arguments in a response file, since they may be too many
   for exec.  The file has no name, and so goes away with gcc.  */

static struct ncx_words
through_response_file (const struct ncx_words *command)
{
  struct ncx_words brief = { 0 };
  int descriptor = memfd_create ("ncxcc-arguments", 0);
  FILE *file = descriptor < 0 ? NULL : fdopen (descriptor, "w");

  if (!file)
    ncx_driver_fail ("cannot create a response file: %m");
  ncx_words_print (command, 1, file);
  if (fflush (file) != 0)
    ncx_driver_fail ("cannot write a response file: %m");
  ncx_words_add (&brief, "%s", command->word[0]);
  ncx_words_add (&brief, "@/proc/self/fd/%d", descriptor);
  return brief;
}

static _Noreturn void
run (struct ncx_words command)
{
  fflush (stdout);
  execv (command.word[0], command.word);
  ncx_driver_fail ("cannot run '%s': %m", command.word[0]);
}

int
main (int argc, char **argv)
{
  struct ncx_request request = ncx_request_parse (argc, argv);

  if (request.help)
    {
      print_help ();
      return EXIT_SUCCESS;
    }
  if (request.mpi && !*ncx_layout.link_mpi)
    ncx_driver_fail ("this NCX was built without MPI; install libmpich-dev "
                     "and mpich, then configure and build it again");

  struct ncx_words command = gcc_command (&request);
  if (request.show)
    {
      ncx_words_print (&command, 0, stdout);
      return EXIT_SUCCESS;
    }
  if (request.version)
    puts ("ncxcc (NCX) " PACKAGE_VERSION);
  run (request.from_response_file ? through_response_file (&command)
                                  : command);
}
