/* Starting MPI so that the program cannot tell, making sure that the launcher
   is the one that belongs to it, and stopping it.  */

#include "mpi/world/private.h"

#include "core/fatal.h"
#include "mpi/world/isolation.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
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

static int launcher_fd = -1; /* If it speaks PMI.  */
static bool is_launched_by_hydra;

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

void
ncx_world_excuse_leaks (void)
{
  if (__lsan_disable)
    __lsan_disable ();
}

/* What MPI leaks as it starts is not the program's fault.  */

bool
ncx_world_start_mpi (void)
{
  static char **users_environment;
  struct ncx_isolation isolation;
  const char *fd = getenv ("PMI_FD");
  int provided;

  launcher_fd = fd ? (int)strtol (fd, NULL, 10) : -1;
  is_launched_by_hydra = getenv ("MPI_LOCALNRANKS");
  remove_transport_handlers ();
  users_environment = copy_environment ();
  ncx_isolation_begin (&isolation);
  ncx_world_excuse_leaks ();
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

bool
ncx_world_tell_launcher (const char *command)
{
  return launcher_fd >= 0
         && TEMP_FAILURE_RETRY (write (launcher_fd, command, strlen (command)))
                > 0;
}

/* In MPICH before 4.2, MPI_Finalize over UCX has each peer confirm a
   disconnection, and then waits at the launcher, where it answers nobody.  A
   rank that confirms while still in an earlier call so lets its peer stop
   answering too soon, and over TCP then waits for ever.  The default PMI is
   the one that ncx_world_tell_launcher speaks.  */

static bool
may_hang_in_finalize (void)
{
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40200000
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int length;

  ncx_world_check (MPI_Get_library_version (version, &length), "stopping");
  return strstr (version, "ch4:ucx") && !strstr (version, "--with-pmi");
#else
  return false;
#endif
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
void __cxa_finalize (void *handle);

/* For dl_iterate_phdr: if OBJECT is the LIBRARY, run its exit handlers.  They
   are registered under its handle, which is a word of its data that points to
   itself.  Any other such word has none.  */

static int
run_exit_handlers (struct dl_phdr_info *object, size_t size, void *library)
{
  (void)size;
  if (strcmp (object->dlpi_name, ((const Dl_info *)library)->dli_fname) != 0)
    return false;
  for (const ElfW (Phdr) *segment = object->dlpi_phdr;
       segment != object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
      {
        uintptr_t low = object->dlpi_addr + segment->p_vaddr;
        for (void **word = (void **)((low + sizeof word - 1) & -sizeof word);
             (uintptr_t)(word + 1) <= low + segment->p_filesz; word++)
          if (*word == word)
            __cxa_finalize (word);
      }
  return true;
}

/* Newer MPICH takes leave of the launcher only in an exit handler.  The other
   ranks skip those, and the launcher would then kill rank 0.  */

static void
leave_launcher (void)
{
  Dl_info library;

  ncx_own_depth++;
  if (!strcmp (MPI_NAME, "MPICH") && dladdr (PMPI_Finalize, &library))
    dl_iterate_phdr (run_exit_handlers, &library);
  ncx_own_depth--;
}

/* Meeting at the launcher first gets all ranks out of their earlier calls.  */

void
ncx_world_stop_mpi (void)
{
  if (ncx_world.size > 1 && is_launched_by_hydra && may_hang_in_finalize ()
      && ncx_world_tell_launcher ("cmd=barrier_in\n"))
    for (char last = 0; last != '\n';)
      if (TEMP_FAILURE_RETRY (read (launcher_fd, &last, 1)) != 1)
        break;
  ncx_world_check (MPI_Finalize (), "stopping");
  leave_launcher ();
}
