/* The table of the C library's effects.  */

#include "libc-effects.h"

#include <stdio.h>
#include <string.h>

/* NAMES are separated by spaces, and lack "__builtin_", "_unlocked" and
   "64".  */
struct row
{
  const char *uses, *names;
};

static const struct row local[] = {
  { "", "malloc calloc aligned_alloc free cfree malloc_usable_size abort "
        "atexit setjmp _setjmp __sigsetjmp longjmp _longjmp siglongjmp "
        "__assert_fail __assert_perror_fail sleep usleep pause "
        "va_start va_end va_copy next_arg va_arg_pack va_arg_pack_len "
        "prefetch assume_aligned object_size dynamic_object_size "
        "stack_save stack_restore setjmp_setup setjmp_receiver "
        "nonlocal_goto init_trampoline adjust_trampoline eh_pointer "
        "unwind_resume trap unreachable "
        "feof ferror clearerr fileno flockfile funlockfile "
        "pthread_mutex_init pthread_mutex_destroy pthread_mutex_lock "
        "pthread_mutex_trylock pthread_mutex_unlock pthread_cond_wait "
        "pthread_cond_signal pthread_cond_broadcast pthread_barrier_wait" },
  { "C", "memcpy memmove mempcpy" },
  { "F", "memset" },
  { "e", "posix_memalign localtime gmtime ctime mktime timegm asctime "
         "rand_r" },
  { "-e", "frexp frexpf frexpl modf modff modfl lgamma_r lgammaf_r "
          "lgammal_r" },
  { "--e", "remquo remquof remquol" },
  { "-ee", "sincos sincosf sincosl" },
  { "ee", "localtime_r gmtime_r nanosleep open_memstream" },
  { "eo", "ctime_r asctime_r" },
  { "o", "qsort realloc reallocarray" },
  { "oo", "bsearch strtok" },
  { "ooe", "strtok_r" },
  { "ho", "strsep" },
  { "oe", "strtod strtof strtold strtol strtoll strtoul strtoull strtoimax "
          "strtoumax" },
  { "o-oe", "strftime" },
  { "oP", "sprintf" },
  { "o-P", "snprintf" },
  { "eP", "asprintf" },
  { "oV", "vsprintf" },
  { "o-V", "vsnprintf" },
  { "eV", "vasprintf" },
  { "oS", "sscanf" },
};

static const struct row collective[] = {
  { "", "exit _exit _Exit quick_exit fclose pclose fflush fgetc getc getchar "
        "ungetc fputc putc putchar fseek fseeko ftell ftello rewind tmpfile "
        "setlinebuf fread fwrite read write pread pwrite close lseek fsync "
        "fdatasync ftruncate posix_fallocate fchmod flock isatty dup dup2 "
        "arc4random arc4random_uniform "
        "clock getpid kill omp_get_wtime mmap closedir readdir rewinddir "
        "fetestexcept ncx_sort ncx_unmap" },
  { "o", "puts fputs perror fgets system remove unlink rmdir mkdir chdir "
         "chmod access truncate mkfifo open creat opendir mkstemp mkostemp "
         "mkstemps mkdtemp gethostname getrandom getentropy arc4random_buf "
         "ncx_map" },
  { "-o", "fdopen setbuf setvbuf setbuffer openat unlinkat mkdirat "
          "faccessat" },
  { "oo", "fopen freopen popen rename link symlink readlink realpath" },
  { "--o", "fcntl" },
  { "-o-o", "renameat" },
  { "e", "time times timespec_get uname" },
  { "-e", "clock_gettime getrusage fstat fgetpos fsetpos pthread_join "
          "thrd_join" },
  { "ee", "gettimeofday" },
  { "oe", "stat lstat" },
  { "-oe", "fstatat" },
  { "he", "getline getdelim" },
  { "P", "printf" },
  { "-P", "fprintf dprintf" },
  { "V", "vprintf" },
  { "-V", "vfprintf vdprintf" },
  { "S", "scanf" },
  { "-S", "fscanf" },
};

/* By the argument that holds their state, from NCX_STATE_HIDDEN on.  */
static const char *const stateful[] = {
  "rand srand random srandom drand48 lrand48 mrand48 srand48 seed48 strtok "
  "localtime gmtime ctime asctime setenv putenv setlocale system "
  "printf vprintf puts putchar perror scanf vscanf getchar wprintf putwchar "
  "warn warnx error syslog __printf_chk __vprintf_chk __overflow __uflow "
  "fesetround fesetenv fesetmode feclearexcept fetestexcept feholdexcept "
  "feupdateenv feenableexcept fedisableexcept ia32_ldmxcsr",
  "rand_r erand48 nrand48 jrand48 random_r drand48_r lrand48_r "
  "fprintf vfprintf dprintf fwprintf fscanf vfscanf fgetc getc fflush fseek "
  "fseeko ftell ftello rewind read write lseek readdir __fprintf_chk "
  "__vfprintf_chk __read_chk",
  "fputs fputc putc ungetc",
  "fgets getline strtok_r",
  "fread fwrite getdelim __getdelim __fgets_chk",
  "__fread_chk",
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

static bool
lists (const char *names, const char *name)
{
  size_t length = strlen (name);

  for (const char *at = names; (at = strstr (at, name)); at++)
    if ((at == names || at[-1] == ' ')
        && (at[length] == ' ' || at[length] == '\0'))
      return true;
  return false;
}

static const char *
find_uses (const struct row *rows, size_t count, const char *name)
{
  for (size_t i = 0; i < count; i++)
    if (lists (rows[i].names, name))
      return rows[i].uses;
  return NULL;
}

/* Write NAME into PLAIN as the tables have it.  */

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

int
ncx_libc_state_argument (const char *name)
{
  char plain[NAME_SIZE];

  make_plain (name, plain);
  for (size_t i = 0; i < sizeof stateful / sizeof *stateful; i++)
    if (lists (stateful[i], plain))
      return (int)i + NCX_STATE_HIDDEN;
  return NCX_STATE_NONE;
}

bool
ncx_libc_effect_find (const char *name, struct ncx_libc_effect *effect)
{
  char plain[NAME_SIZE];

  make_plain (name, plain);
  effect->uses
      = find_uses (collective, sizeof collective / sizeof *collective, plain);
  effect->collective = effect->uses != NULL;
  if (!effect->uses)
    effect->uses = find_uses (local, sizeof local / sizeof *local, plain);
  return effect->uses != NULL;
}
