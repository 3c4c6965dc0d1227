/* From the model's operations to GENERIC, for kernels and their launches.  */

#ifndef NCX_GCC_EMITTING_TRANSLATE_H
#define NCX_GCC_EMITTING_TRANSLATE_H

#include "gcc/compat.h"

#include "analysis/plan.h"

tree ncx_type_tree (ncx_type type);

/* VALUE if it is a constant of any kind, else NULL_TREE.  */
tree ncx_constant_tree (const ncx_value *value);

/* For arithmetic and comparisons.  */
tree_code ncx_tree_code_of (ncx_opcode code);

/* OP's operands, as VALUE gives each.  */
std::vector<tree>
ncx_operand_trees (const ncx_op *op,
                   const std::function<tree (ncx_value *)> &value);

/* ADDRESS if EFFECT can be had there, or only read unless IS_WRITE; else a
   harmless place.  It calls the runtime.  */
tree ncx_probe_tree (const ncx_effect *effect, tree address, bool is_write);

/* What OP computes from OPERANDS; for one without a result, a statement.  */
tree ncx_op_tree (const ncx_op *op, const std::vector<tree> &operands);

/* The place that EFFECT reads or writes, given its operand's value.  */
tree ncx_effect_tree (const ncx_effect *effect, tree address);

/* A TYPE at OFFSET bytes into one of the runtime's structures.  */
tree ncx_slot_tree (tree base, size_t offset, tree type);

/* The types in which a value is an argument, and a result.  */
tree ncx_argument_type (const ncx_value *value);
tree ncx_result_type (const ncx_carried *carried);

/* START after TRIPS steps of STRIDE.  */
tree ncx_advance_tree (tree start, tree trips, tree stride);

#endif
