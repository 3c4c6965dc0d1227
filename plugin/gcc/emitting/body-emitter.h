/* An emitter for the body of a nest, whose invariants are arguments and whose
   own variables are the new function's.  */

#ifndef NCX_GCC_EMITTING_BODY_EMITTER_H
#define NCX_GCC_EMITTING_BODY_EMITTER_H

#include "gcc/emitting/emitter.h"
#include "gcc/emitting/kernel.h"

class ncx_body_emitter : public ncx_emitter
{
protected:
  /* The function's first parameter points to ARGUMENTS.  */
  ncx_body_emitter (const ncx_body *body, ncx_arguments &arguments,
                    std::initializer_list<const char *> parameters);

  tree declare (ncx_value *value) override;
  /* A variable that is read on entry, where no store can get in the way.  */
  tree fetch (tree base, size_t offset, tree type);
  /* POLY as a long, for these values of its INDICES.  */
  tree polynomial (const ncx_poly *poly,
                   const std::map<const ncx_index *, tree> &indices);

  const ncx_body *m_body;

private:
  ncx_arguments &m_arguments;
  std::set<std::string> m_names;
};

#endif
