/* The one table of what the C library's functions do.  */

#include "libc/effects.h"

#include "libc/families.h"
#include "model/cost.h"

#include <stdio.h>
#include <string.h>

enum
{
  EXIT = NCX_MAY_EXIT,
  ABORT = NCX_MAY_ABORT,
  PRINT = NCX_MAY_PRINT,
  INPUT = NCX_MAY_INPUT,
  STATE = NCX_MAY_USE_STATE,
  ALLOCATE = NCX_MAY_ALLOCATE,
  KEEP = NCX_MAY_KEEP_POINTERS,
  LOCALE = NCX_MAY_USE_THREAD | NCX_MAY_SET_ERRNO,
  OPAQUE = NCX_MAY_DO_ANYTHING | NCX_MAY_KEEP_POINTERS,
  COLLECTIVE = 1 << 30 /* No trait; see struct ncx_libc_effect.  */
};

/* NAMES are separated by spaces, and lack "__builtin_", "_unlocked" and "64".
   ROLES and USES are as in struct ncx_libc_effect.  */
struct row
{
  const char *names, *roles, *uses;
  uint32_t traits;
};

static const struct row rows[] = {
  { "prefetch", "", "", 0 },
  { "frexp frexpf frexpl modf modff modfl", "-w", "-e", 0 },
  { "sincos sincosf sincosl", "-ww", "-ee", 0 },
  { "rand_r", "g", "e", 0 },
  { "strchr strrchr strlen", "r", NULL, 0 },
  { "strstr strspn strcspn strcmp strncmp memcmp", "rr", NULL, 0 },
  { "__memset_chk", "w", NULL, 0 },
  { "memset", "w", "F", 0 },
  { "strcpy __memcpy_chk __memmove_chk", "wr", NULL, 0 },
  { "memcpy memmove", "wr", "C", 0 },
  { "abort __assert_fail trap unreachable", "", "", ABORT },
  { "putchar", "", "", PRINT | STATE | COLLECTIVE },
  { "printf", "p", "P", PRINT | STATE | COLLECTIVE },
  { "puts", "r", "o", PRINT | STATE | COLLECTIVE },
  { "fputc putc", "-s", "", PRINT | COLLECTIVE },
  { "fwrite", "r--s", "", PRINT | COLLECTIVE },
  { "fputs", "rs", "o", PRINT | COLLECTIVE },
  { "fflush", "s", "", PRINT | COLLECTIVE },
  { "fprintf", "sp", "-P", PRINT | COLLECTIVE },
  { "write", "sr", "", PRINT | COLLECTIVE },
  { "feof ferror", "s", "", INPUT },
  { "getchar", "", "", INPUT | STATE | COLLECTIVE },
  { "scanf", "c", "S", INPUT | STATE | COLLECTIVE },
  { "__getdelim", "ww-s", NULL, INPUT | ALLOCATE | KEEP },
  { "getdelim", "ww-s", "he", INPUT | ALLOCATE | KEEP | COLLECTIVE },
  { "getline", "wws", "he", INPUT | ALLOCATE | KEEP | COLLECTIVE },
  { "ungetc", "-s", "", INPUT | COLLECTIVE },
  { "fgetc getc", "s", "", INPUT | COLLECTIVE },
  { "fscanf", "sc", "-S", INPUT | COLLECTIVE },
  { "read", "sw", "", INPUT | COLLECTIVE },
  { "fread", "w--s", "", INPUT | COLLECTIVE },
  { "fgets", "w-s", "o", INPUT | COLLECTIVE },
  { "rand random drand48 lrand48", "", NULL, STATE },
  { "malloc calloc aligned_alloc stack_save stack_restore", "", "", ALLOCATE },
  { "alloca alloca_with_align alloca_with_align_and_max", "", NULL, ALLOCATE },
  { "free", "f", "", ALLOCATE },
  { "strtod strtol strtoll strtoul strtoull", "rw", "oe", KEEP | LOCALE },
  { "tolower toupper", "", NULL, LOCALE },
  { "atoi atol atoll atof", "r", NULL, LOCALE },
  { "sscanf", "rc", "oS", LOCALE },
  { "snprintf", "w-p", "o-P", LOCALE },
  { "sprintf", "wp", "oP", LOCALE },
  { "error", "", NULL, EXIT | STATE | OPAQUE },
  { "exit _exit _Exit quick_exit", "", "", EXIT | COLLECTIVE | OPAQUE },
  { "longjmp _longjmp siglongjmp", "", "", EXIT | OPAQUE },
  { "vprintf", "", "V", PRINT | STATE | COLLECTIVE | OPAQUE },
  { "perror", "", "o", PRINT | STATE | COLLECTIVE | OPAQUE },
  { "wprintf putwchar warn warnx syslog __printf_chk __vprintf_chk "
    "__overflow",
    "", NULL, PRINT | STATE | OPAQUE },
  { "vdprintf", "", "-V", PRINT | COLLECTIVE | OPAQUE },
  { "dprintf", "s", "-P", PRINT | COLLECTIVE | OPAQUE },
  { "vfprintf", "s", "-V", PRINT | COLLECTIVE | OPAQUE },
  { "fwprintf __fprintf_chk __vfprintf_chk", "s", NULL, PRINT | OPAQUE },
  { "vscanf __uflow", "", NULL, INPUT | STATE | OPAQUE },
  { "pread readv preadv clock", "", "", INPUT | COLLECTIVE | OPAQUE },
  { "clock_gettime", "", "-e", INPUT | COLLECTIVE | OPAQUE },
  { "time", "", "e", INPUT | COLLECTIVE | OPAQUE },
  { "gettimeofday", "", "ee", INPUT | COLLECTIVE | OPAQUE },
  { "readdir", "s", "", INPUT | COLLECTIVE | OPAQUE },
  { "getwc fgetwc getwchar fgetws recv recvfrom", "", NULL, INPUT | OPAQUE },
  { "__fread_chk", "----s", NULL, INPUT | OPAQUE },
  { "__fgets_chk", "---s", NULL, INPUT | OPAQUE },
  { "vfscanf __read_chk", "s", NULL, INPUT | OPAQUE },
  { "fetestexcept", "", "", STATE | COLLECTIVE | OPAQUE },
  { "system", "", "o", STATE | COLLECTIVE | OPAQUE },
  { "srand srandom mrand48 srand48 seed48 setenv putenv setlocale "
    "fesetround fesetenv fesetmode feclearexcept feholdexcept feupdateenv "
    "feenableexcept fedisableexcept ia32_ldmxcsr",
    "", NULL, STATE | OPAQUE },
  { "localtime gmtime ctime asctime", "", "e", STATE | OPAQUE },
  { "strtok", "", "oo", STATE | OPAQUE },
  { "fclose pclose tmpfile setlinebuf pwrite close fsync fdatasync "
    "ftruncate posix_fallocate fchmod flock isatty dup dup2 arc4random "
    "arc4random_uniform getpid kill omp_get_wtime mmap closedir rewinddir "
    "writev pwritev ncx_sort ncx_unmap",
    "", "", COLLECTIVE | OPAQUE },
  { "fcntl", "", "--o", COLLECTIVE | OPAQUE },
  { "getrusage fstat fgetpos fsetpos pthread_join thrd_join", "", "-e",
    COLLECTIVE | OPAQUE },
  { "fdopen setbuf setvbuf setbuffer openat unlinkat mkdirat faccessat", "",
    "-o", COLLECTIVE | OPAQUE },
  { "renameat", "", "-o-o", COLLECTIVE | OPAQUE },
  { "fstatat", "", "-oe", COLLECTIVE | OPAQUE },
  { "times timespec_get uname", "", "e", COLLECTIVE | OPAQUE },
  { "remove unlink rmdir mkdir chdir chmod access truncate mkfifo open "
    "creat opendir mkstemp mkostemp mkstemps mkdtemp gethostname "
    "getrandom getentropy arc4random_buf ncx_map",
    "", "o", COLLECTIVE | OPAQUE },
  { "stat lstat", "", "oe", COLLECTIVE | OPAQUE },
  { "fopen freopen popen rename link symlink readlink realpath", "", "oo",
    COLLECTIVE | OPAQUE },
  { "fseek fseeko ftell ftello rewind lseek", "s", "", COLLECTIVE | OPAQUE },
  { "cfree malloc_usable_size atexit setjmp _setjmp __sigsetjmp "
    "__assert_perror_fail sleep usleep pause va_start va_end va_copy "
    "next_arg va_arg_pack va_arg_pack_len assume_aligned object_size "
    "dynamic_object_size setjmp_setup setjmp_receiver nonlocal_goto "
    "init_trampoline adjust_trampoline eh_pointer unwind_resume clearerr "
    "fileno flockfile funlockfile pthread_mutex_init "
    "pthread_mutex_destroy pthread_mutex_lock pthread_mutex_trylock "
    "pthread_mutex_unlock pthread_cond_wait pthread_cond_signal "
    "pthread_cond_broadcast pthread_barrier_wait",
    "", "", OPAQUE },
  { "remquo remquof remquol", "", "--e", OPAQUE },
  { "lgamma_r lgammaf_r lgammal_r", "", "-e", OPAQUE },
  { "mempcpy", "", "C", OPAQUE },
  { "posix_memalign mktime timegm", "", "e", OPAQUE },
  { "asprintf", "", "eP", OPAQUE },
  { "vasprintf", "", "eV", OPAQUE },
  { "localtime_r gmtime_r nanosleep open_memstream", "", "ee", OPAQUE },
  { "ctime_r asctime_r", "", "eo", OPAQUE },
  { "strsep", "", "ho", OPAQUE },
  { "qsort realloc reallocarray", "", "o", OPAQUE },
  { "vsnprintf", "", "o-V", OPAQUE },
  { "strftime", "", "o-oe", OPAQUE },
  { "vsprintf", "", "oV", OPAQUE },
  { "strtof strtold strtoimax strtoumax", "", "oe", OPAQUE },
  { "bsearch", "", "oo", OPAQUE },
  { "strtok_r", "--s", "ooe", OPAQUE },
  { "erand48 nrand48 jrand48 random_r drand48_r lrand48_r", "s", NULL,
    OPAQUE },
};

/* The confined functions of which the rows above say too little.  */
static const struct
{
  const char *names;
  struct ncx_libc_reach reach;
} reaches[] = {
  { "erand48 nrand48 jrand48", { .roles = "g" } },
  { "strchr strrchr memchr", { .roles = "r", .returns_operand = true } },
  { "strstr strpbrk", { .roles = "rr", .returns_operand = true } },
  { "memset __memset_chk",
    { .roles = "w", .size = 2, .returns_operand = true, .is_exact = true } },
  { "memcpy memmove __memcpy_chk __memmove_chk",
    { .roles = "wr", .size = 2, .returns_operand = true, .is_exact = true } },
  { "memcmp", { .roles = "rr", .size = 2, .is_exact = true } },
  { "strnlen", { .roles = "r" } },
  { "strcpy strcat strncat", { .roles = "wr", .returns_operand = true } },
  { "strncpy", { .roles = "wr", .size = 2, .returns_operand = true } },
  { "strtof strtold", { .roles = "rw" } },
  { "snprintf", { .roles = "w-p", .size = 1 } },
  { "qsort", { .roles = "w", .size = 1, .factor = 2, .callback = 3 } },
};

enum
{
  NAME_SIZE = 64
};

static void
drop_suffix (char *name, const char *suffix)
{
  size_t length = strlen (name), tail = strlen (suffix);

  if (length > tail && strcmp (name + length - tail, suffix) == 0)
    name[length - tail] = '\0';
}

/* Write NAME into PLAIN as the table has it.  */

static void
make_plain (const char *name, char plain[NAME_SIZE])
{
  static const char builtin[] = "__builtin_";

  if (strncmp (name, builtin, strlen (builtin)) == 0)
    name += strlen (builtin);
  snprintf (plain, NAME_SIZE, "%s", name);
  drop_suffix (plain, "_unlocked");
  drop_suffix (plain, "64");
}

/* The arguments that have one of the given roles.  */

static uint64_t
arguments_in (const char *roles, const char *wanted)
{
  uint64_t set = 0;
  for (int i = 0; roles[i]; i++)
    if (strchr (wanted, roles[i]))
      set |= UINT64_C (1) << i;
  return set;
}

static struct ncx_libc_effect
effect_of (const struct row *row)
{
  uint64_t format = arguments_in (row->roles, "pc");
  uint64_t formatted = -(format << 1);
  struct ncx_summary summary
      = { .traits = row->traits & ~(uint32_t)COLLECTIVE,
          .reads = arguments_in (row->roles, "rgpc") | formatted,
          .writes = arguments_in (row->roles, "wgf") | formatted,
          .cost = row->traits & NCX_MAY_DO_ANYTHING
                          && !(row->traits & (INPUT | PRINT))
                      ? NCX_COST_UNSEEN
                      : NCX_COST_LIBRARY,
          .is_library = true };
  return (struct ncx_libc_effect){ summary, row->roles, row->uses,
                                   row->traits & COLLECTIVE };
}

const struct ncx_libc_effect *
ncx_libc_find (const char *name)
{
  static struct ncx_libc_effect effects[sizeof rows / sizeof *rows];
  char plain[NAME_SIZE];

  make_plain (name, plain);
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    if (ncx_names_include (rows[i].names, plain))
      {
        effects[i] = effect_of (&rows[i]);
        return &effects[i];
      }
  return NULL;
}

bool
ncx_libc_effect_find (const char *name, struct ncx_libc_effect *effect)
{
  const struct ncx_libc_effect *found = ncx_libc_find (name);
  if (found)
    *effect = *found;
  return found && found->uses;
}

bool
ncx_libc_reach_find (const char *name, struct ncx_libc_reach *reach)
{
  for (size_t i = 0; i < sizeof reaches / sizeof *reaches; i++)
    if (ncx_names_include (reaches[i].names, name))
      {
        *reach = reaches[i].reach;
        return true;
      }
  const struct ncx_libc_effect *found = ncx_libc_find (name);
  *reach = (struct ncx_libc_reach){ .roles = found ? found->roles : "" };
  return found && !found->collective
         && !(found->summary.traits & ~(uint32_t)(KEEP | LOCALE));
}

int
ncx_libc_state_argument (const char *name)
{
  const struct ncx_libc_effect *found = ncx_libc_find (name);
  uint64_t states = found ? arguments_in (found->roles, "sg") : 0;
  return states ? __builtin_ctzll (states)
         : found && found->summary.traits & NCX_MAY_USE_STATE
             ? NCX_STATE_HIDDEN
             : NCX_STATE_NONE;
}
