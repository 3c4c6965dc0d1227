/* From GIMPLE to the model.  read-function.cc has the control flow,
   read-memory.cc the references, read-call.cc the calls and read-statement.cc
   the rest.  */

#ifndef NCX_GCC_READING_READER_H
#define NCX_GCC_READING_READER_H

#include "gcc/generic.h"

#include "model/model.h"

class ncx_reader
{
public:
  /* Read the current function, which must be in SSA form, with loops that
     have preheaders and single latches.  */
  ncx_reader ();

  ncx_function *function;

  ncx_loop *
  loop_for (const class loop *native)
  {
    return m_loops[native];
  }

  /* An OPERAND that no loop uses, such as that of a marker.  */
  ncx_value *value_aside (tree operand);

private:
  /* An address, with what is learnt on the way to it.  */
  struct path
  {
    ncx_value *address;
    ncx_value *member;
    int64_t member_size;
    bool is_indexed;
  };

  ncx_loop *read_loop (class loop *native, ncx_loop *parent);
  void read_edges (basic_block native);
  void read_phis (basic_block native);
  void move_to (basic_block native, location_t location);

  ncx_value *value (tree operand);
  ncx_value *name_value (tree name);
  ncx_op *emit (ncx_opcode code, ncx_value *first = nullptr,
                ncx_value *second = nullptr, ncx_value *third = nullptr);
  ncx_value *compute (ncx_opcode code, tree type, ncx_value *first,
                      ncx_value *second = nullptr);
  void define (ncx_op *op, tree name);

  ncx_object *object (tree decl);
  void mention (tree decl);
  void mention_all (gimple *stmt);
  ncx_value *offset_by (ncx_value *address, tree count, int64_t unit);
  path follow (tree reference, bool is_access);
  path follow_element (tree reference, bool is_access);
  path follow_member (tree reference, bool is_access);
  ncx_effect *add_effect (ncx_op *op, int operand, bool is_write);
  void access (ncx_op *op, tree reference, bool is_write);
  ncx_op *load (tree reference);
  void store (tree reference, ncx_value *stored);
  void copy_aggregate (gassign *stmt);

  void read_statement (gimple *stmt);
  void read_assignment (gassign *stmt);
  void read_operation (gassign *stmt);
  void read_call (gcall *stmt);
  bool read_builtin (gcall *stmt);
  bool read_bulk_builtin (gcall *stmt);
  bool read_math_builtin (gcall *stmt, built_in_function builtin);
  ncx_op *emit_call (ncx_opcode code, gcall *stmt);
  void read_condition (gcond *stmt);
  void read_switch (gswitch *stmt);
  void unsupported (gimple *stmt, const char *what);

  std::map<const class loop *, ncx_loop *> m_loops;
  std::vector<ncx_block *> m_blocks;
  std::map<tree, ncx_value *> m_names;
  std::map<hashval_t, ncx_value *> m_literals;
  std::map<tree, ncx_object *> m_objects;
  ncx_block *m_block = nullptr;
  ncx_place m_place = {};
};

ncx_type ncx_type_read (tree type);
ncx_place ncx_place_read (location_t location);

/* Can every access through REFERENCE be modelled?  */
bool ncx_reference_is_supported (tree reference);

/* Does a call's ARGUMENT appear as itself, and not as its address?  */
bool ncx_argument_is_value (tree argument);

/* The address of DECL, which does not count as one that the source holds.  */
tree ncx_take_address (tree decl);

#endif
