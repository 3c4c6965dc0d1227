/* A new static function, written as GENERIC.  GCC does the rest.  */

#ifndef NCX_GCC_EMITTING_OUTLINE_H
#define NCX_GCC_EMITTING_OUTLINE_H

#include "gcc/compat.h"

class ncx_outline
{
public:
  /* Begin `void f (void *, ...)' with the given parameters, named after the
     current function and compiled as it is.  */
  ncx_outline (location_t location, std::initializer_list<const char *> names);
  /* The same with any RESULT, and parameters of the TYPES after the named.  */
  ncx_outline (location_t location, std::initializer_list<const char *> names,
               tree result, const std::vector<tree> &types);

  tree
  decl () const
  {
    return m_function;
  }
  tree parameter (int number) const;
  /* A debugger shows it if it has a NAME.  */
  tree variable (tree type, const char *name = nullptr);
  tree label ();

  /* Statements from now on are at LOCATION.  */
  void move_to (location_t location);
  void add (tree statement);
  void assign (tree place, tree value);
  /* The same, before everything that was added otherwise.  */
  void assign_first (tree place, tree value);
  void jump (tree label);
  void land (tree label);
  /* Go on if CONDITION holds, else to the label that is returned.  */
  tree skip_unless (tree condition);
  void jump_if (tree condition, tree label);
  /* Go to CASES[K] if INDEX matches label K of MODEL.  */
  void jump_by_case (const gswitch *model, tree index,
                     const std::vector<tree> &cases);

  tree finish ();

private:
  tree m_function;
  tree m_variables = NULL_TREE;
  tree m_first = NULL_TREE, m_rest = NULL_TREE;
  location_t m_location;
};

/* Unless the user chose a width, let FUNCTION's loops use all of AVX-512's.
   GCC prefers half, which suits code that is limited by memory or is mostly
   scalar.  */
void ncx_prefer_wide_vectors (tree function);

#endif
