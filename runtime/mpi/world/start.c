/* Starting MPI so that the program cannot tell, and making sure that the
   launcher is the one that belongs to it.  */

#include "mpi/world/private.h"

#include "core/fatal.h"
#include "mpi/world/isolation.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The launcher that configure has found.  */
#ifndef NCX_MPIEXEC
#define NCX_MPIEXEC "mpiexec"
#endif

#ifdef OPEN_MPI
#define MPI_NAME "Open MPI"
#else
#define MPI_NAME "MPICH"
#endif

/* Null unless the program has LeakSanitizer.  */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
void __lsan_disable (void) __attribute__ ((weak, visibility ("default")));
void __lsan_enable (void) __attribute__ ((weak, visibility ("default")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static bool
is_in_transport (const void *code)
{
  static const char *const names[]
      = { "/libucs.", "/libpsm", "/libinfinipath" };
  Dl_info object;

  if (dladdr (code, &object))
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
      if (strstr (object.dli_fname, names[i]))
        return true;
  return false;
}

/* MPI's transports install handlers as soon as they are loaded.  UCX's for
   SIGHUP turns on its log, where the program should end.  */

static void
remove_transport_handlers (void)
{
  for (int number = 1; number < NSIG; number++)
    {
      struct sigaction action;
      if (sigaction (number, NULL, &action) == 0
          && is_in_transport (action.sa_handler))
        sigaction (number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
    }
}

/* The C library never frees or changes the strings themselves.  */

static char **
copy_environment (void)
{
  size_t count = 0;

  while (environ && environ[count])
    count++;

  char **copy = ncx_allocate (count + 1, sizeof *copy);
  for (size_t i = 0; i < count; i++)
    copy[i] = environ[i];
  return copy;
}

/* MPI takes a process for a job of one rank if it does not know the launcher,
   and every copy would then do all the work and write all the files.  The
   first variable that is set tells.  A shell within a batch job also has the
   job's size, so there only the number of the task counts.  */

static void
check_launcher (void)
{
  static const struct
  {
    const char *variable;
    long alone;
    const char *launcher;
  } signs[] = { { "OMPI_COMM_WORLD_SIZE", 1, "Open MPI's mpiexec" },
                { "PMI_SIZE", 1, "MPICH's mpiexec or another PMI launcher" },
                { "PMIX_RANK", 0, "a PMIx launcher" },
                { "SLURM_PROCID", 0, "srun without the right --mpi option" } };

  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    {
      const char *value = getenv (signs[i].variable);
      if (value && strtol (value, NULL, 10) > signs[i].alone)
        ncx_world_fail ("wrong launcher: this program was started by %s, but "
                        "is built for " MPI_NAME "; start it with %s",
                        signs[i].launcher, NCX_MPIEXEC);
      if (value)
        return;
    }
}

/* MPICH has hwloc list the PCI devices, to find the network card nearest to
   each rank.  That can be most of its start, and a job that its launcher has
   put on one node has no use for it.  The user's own setting stays.  */

static void
skip_devices_on_one_node (void)
{
  const char *here = getenv ("MPI_LOCALNRANKS"), *all = getenv ("PMI_SIZE");

  if (here && all && strcmp (here, all) == 0)
    setenv ("HWLOC_COMPONENTS", "-pci,-linuxio", false);
}

/* What MPI leaks as it starts is not the program's fault.  */

bool
ncx_world_start_mpi (void)
{
  static char **users_environment;
  struct ncx_isolation isolation;
  int provided;

  remove_transport_handlers ();
  users_environment = copy_environment ();
  ncx_isolation_begin (&isolation);
  if (__lsan_disable)
    __lsan_disable ();
  skip_devices_on_one_node ();
  int error = MPI_Init_thread (NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  if (__lsan_enable)
    __lsan_enable ();
  ncx_isolation_end (&isolation);
  environ = users_environment;
  ncx_world_check (error, "starting");

  ncx_world.comm = MPI_COMM_WORLD;
  MPI_Comm_set_errhandler (ncx_world.comm, MPI_ERRORS_RETURN);
  MPI_Comm_rank (ncx_world.comm, &ncx_world.rank);
  MPI_Comm_size (ncx_world.comm, &ncx_world.size);
  if (ncx_world.size == 1)
    check_launcher ();
  return provided >= MPI_THREAD_FUNNELED;
}
