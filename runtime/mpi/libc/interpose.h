/* Standing in front of the C library.  The runtime exports functions such as
   `open', and the dynamic linker finds them before glibc's, for the program
   and for every library that it uses.

       program, zlib, HDF5 -> ncx_entry_open -> wrap_open -.
       MPI ----------------> ncx_entry_open ---------------+-> glibc's open
       the runtime --------> __wrap_open ------------------'

   The runtime's link gives each entry its public name, and sends the runtime's
   own calls of that name to the stub; see local.am.  So a wrapper calls the
   real function as any code would, and unit tests get glibc unwrapped.
   Every function named ncx_entry_NAME is exported so, whatever it is for.

   Entries and stubs pass on six words, whatever the prototype.  That suits
   every function of up to six integers or pointers on the 64-bit ABIs.  */

#ifndef NCX_MPI_LIBC_INTERPOSE_H
#define NCX_MPI_LIBC_INTERPOSE_H

#include <stdbool.h>
#include <stdint.h>

typedef intptr_t ncx_word;
typedef ncx_word ncx_function (ncx_word, ...);

#define NCX_WORDS                                                             \
  ncx_word a, ncx_word b, ncx_word c, ncx_word d, ncx_word e, ncx_word f

struct ncx_symbol
{
  const char *spelling;
  void (*wrapper) (void);
  ncx_function *_Atomic next;
};

/* Is it the program that is calling, in a job that has started?  */
bool ncx_interpose_applies (void);

/* Send the program's calls to the wrappers from now on.  Returns false if the
   dynamic linker finds glibc's functions first.  */
bool ncx_interpose_start (void);

/* The function that SYMBOL stands in front of.  */
ncx_function *ncx_symbol_next (struct ncx_symbol *symbol);

/* That or the wrapper, according to who is calling from CALLER.  */
ncx_function *ncx_symbol_route (struct ncx_symbol *symbol, void *caller);

/* Export OTHER, and send the program's calls of it to the wrapper of NAME.  */
#define NCX_WRAPPER_ALIAS(other, name)                                        \
  static struct ncx_symbol symbol_##other                                     \
      __attribute__ ((section ("ncx_symbols"), aligned (8)))                  \
      = { .spelling = #other, .wrapper = (void (*) (void))wrap_##name };      \
  ncx_word __wrap_##other (NCX_WORDS)                                         \
      __attribute__ ((visibility ("hidden")));                                \
  ncx_word __wrap_##other (NCX_WORDS)                                         \
  {                                                                           \
    return ncx_symbol_next (&symbol_##other) (a, b, c, d, e, f);              \
  }                                                                           \
  ncx_word ncx_entry_##other (NCX_WORDS);                                     \
  ncx_word ncx_entry_##other (NCX_WORDS)                                      \
  {                                                                           \
    return ncx_symbol_route (&symbol_##other, __builtin_return_address (0)) ( \
        a, b, c, d, e, f);                                                    \
  }                                                                           \
  struct ncx_symbol

/* Export NAME, and begin the definition of its wrapper, wrap_NAME.  */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations.  */
#define NCX_WRAPPER(type, name, parameters)                                   \
  static type wrap_##name parameters;                                         \
  NCX_WRAPPER_ALIAS (name, name);                                             \
  static type wrap_##name parameters

/* Export NAME, whose arguments do not fit six words, and begin the definition
   of its entry.  That gets MPI's calls too.  */
#define NCX_VARIADIC(type, name, parameters)                                  \
  type ncx_entry_##name parameters;                                           \
  type ncx_entry_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
