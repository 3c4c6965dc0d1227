/* Print bodies and polynomials as text, for --ncx-dump.  */

#include "model/dump.h"

#include <inttypes.h>

static const char *const op_names[]
    = { "phi",      "copy",   "convert", "bitcast",     "add",     "subtract",
        "multiply", "negate", "divide",  "remainder",   "shl",     "shr",
        "not",      "and",    "or",      "xor",         "min",     "max",
        "fmin",     "fmax",   "lt",      "le",          "gt",      "ge",
        "eq",       "ne",     "select",  "subscript",   "pure",    "position",
        "load",     "store",  "bulk",    "allocate",    "release", "end",
        "check",    "abort",  "call",    "unsupported", "term",    "branch",
        "switch" };
_Static_assert(sizeof op_names / sizeof *op_names == NCX_OP_SWITCH + 1,
               "every operation has a name");

static void
dump_value (FILE *out, const struct ncx_value *value)
{
  if (value->kind == NCX_VALUE_CONSTANT)
    fprintf (out, "%" PRId64, value->constant);
  else if (value->object)
    fprintf (out, "&%s", value->object->name ? value->object->name : "?");
  else
    fprintf (out, "%s_%d", value->name ? value->name : "", value->id);
}

static void
dump_op (FILE *out, const struct ncx_op *op)
{
  fputs ("    ", out);
  if (op->result)
    {
      dump_value (out, op->result);
      fputs (" = ", out);
    }
  fputs (op_names[op->code], out);
  if (op->text)
    fprintf (out, " %s", op->text);
  NCX_FOR_EACH (operand, op->operands)
    {
      fputs (operand_index ? ", " : " ", out);
      dump_value (out, operand);
    }
  fputc ('\n', out);
}

static void
dump_block (FILE *out, const struct ncx_block *block)
{
  NCX_FOR_EACH (phi, block->phis)
    dump_op (out, phi);
  NCX_FOR_EACH (op, block->ops)
    dump_op (out, op);
}

void
ncx_body_dump (FILE *out, const struct ncx_body *body)
{
  fputs ("  prologue\n", out);
  dump_block (out, body->prologue);
  NCX_FOR_EACH (block, body->blocks)
    {
      fprintf (out, "  block %d in loop %d, to", block->order,
               block->loop->header->order);
      NCX_FOR_EACH (to, block->successors)
        if (to == body->exit)
          fputs (" exit", out);
        else
          fprintf (out, " %d", to->order);
      fputc ('\n', out);
      dump_block (out, block);
    }
}

void
ncx_poly_dump (FILE *out, const struct ncx_poly *poly)
{
  if (!poly || poly->count == 0)
    fputs (poly ? "0" : "unknown", out);
  for (int i = 0; poly && i < poly->count; i++)
    {
      const struct ncx_product *term = &poly->term[i];
      fprintf (out, "%s%" PRId64, i ? " + " : "", term->constant);
      for (int j = 0; j < term->degree; j++)
        {
          fputc ('*', out);
          dump_value (out, term->factor[j]);
        }
      if (term->index)
        fprintf (out, "*x%d", term->index->id);
    }
}
