/* What speculation asks of a call of the C library, answered from its summary;
   and the functions that a clone can imitate.  */

#include "speculate/library.h"

#include "analysis/simplify.h"
#include "libc/effects.h"

#include <string.h>

/* Is OP a call of one of NAMES, which has a space before and after each?  */

static bool
calls (const struct ncx_op *op, const char *names)
{
  if (!op->is_call || !op->name)
    return false;
  const char *name = op->name, *suffix = strstr (name, "_unlocked");
  int length = (int)(suffix ? (size_t)(suffix - name) : strlen (name));
  return strstr (names, ncx_arena_format (" %.*s ", length, name));
}

/* Is OP a call of the C library with one of those TRAITS?  */

static bool
may (const struct ncx_op *op, uint32_t traits)
{
  return op->code == NCX_OP_CALL && op->summary->is_library
         && op->summary->traits & traits;
}

bool
ncx_op_is_input (const struct ncx_op *op)
{
  return may (op, NCX_MAY_INPUT) || op->is_volatile;
}

bool
ncx_op_is_stream_call (const struct ncx_op *op)
{
  return may (op, NCX_MAY_INPUT | NCX_MAY_PRINT);
}

bool
ncx_op_forgets_pointers (const struct ncx_op *op)
{
  return op->code == NCX_OP_CALL && op->summary->is_library
         && !may (op, NCX_MAY_KEEP_POINTERS);
}

bool
ncx_op_finds_locale (const struct ncx_op *op)
{
  return op->code == NCX_OP_PURE && !op->operands.count
         && calls (op, " __ctype_b_loc __ctype_tolower_loc"
                       " __ctype_toupper_loc ");
}

bool
ncx_op_uses_ctype (const struct ncx_op *op)
{
  return ncx_op_finds_locale (op)
         || (calls (op, " tolower toupper ") && op->summary->is_library);
}

bool
ncx_value_is_in_locale (const struct ncx_value *value)
{
  const struct ncx_op *op = value->definition;
  if (op && op->code == NCX_OP_LOAD)
    op = op->operands.at[0]->definition;
  return op && ncx_op_finds_locale (op);
}

static bool
is_standard_stream (const struct ncx_value *pointer)
{
  const struct ncx_op *load = ncx_value_defined_by (pointer, NCX_OP_LOAD);
  const struct ncx_object *object = load ? load->operands.at[0]->object : NULL;
  return object && object->name
         && (strcmp (object->name, "stdout") == 0
             || strcmp (object->name, "stderr") == 0);
}

/* CALL's row of the table, if that says all that it does.  */

static const struct ncx_libc_effect *
effect_of (const struct ncx_op *call)
{
  const struct ncx_libc_effect *effect
      = call->code == NCX_OP_CALL && call->name && call->summary->is_library
                && !may (call, NCX_MAY_DO_ANYTHING)
            ? ncx_libc_find (call->name)
            : NULL;
  return effect && call->operands.count >= (int)strlen (effect->roles)
                 && call->operands.count <= NCX_SUMMARY_ARGUMENTS
             ? effect
             : NULL;
}

static bool
writes_file (const struct ncx_op *call, const struct ncx_libc_effect *effect)
{
  const char *role = strchr (effect->roles, NCX_ROLE_STREAM);
  const struct ncx_value *stream
      = role ? call->operands.at[role - effect->roles] : NULL;
  return stream && may (call, NCX_MAY_PRINT) && !is_standard_stream (stream)
         && !ncx_value_is_constant (stream, 1)
         && !ncx_value_is_constant (stream, 2);
}

bool
ncx_op_only_prints (const struct ncx_op *op)
{
  NCX_FOR_EACH (operand, op->operands)
    {
      const struct ncx_object *object = ncx_address_anchor (operand)->object;
      if (operand->type.kind == NCX_TYPE_POINTER
          && !(object && object->is_read_only)
          && !is_standard_stream (operand))
        return false;
    }
  return may (op, NCX_MAY_PRINT) && !op->effects.count && effect_of (op)
         && !writes_file (op, effect_of (op));
}

bool
ncx_value_is_word (const struct ncx_value *value)
{
  return value->type.kind != NCX_TYPE_OTHER && value->type.size <= 8;
}

enum ncx_imitation
ncx_op_imitation (const struct ncx_op *op)
{
  static const struct
  {
    const char *names;
    int operands; /* If negative, at least that many.  */
  } known[] = {
    [NCX_IMITATE_MEMMOVE] = { " memcpy memmove ", 3 },
    [NCX_IMITATE_MEMSET] = { " memset ", 3 },
    [NCX_IMITATE_STRLEN] = { " strlen ", 1 },
    [NCX_IMITATE_GETC] = { " getc fgetc ", 1 },
    [NCX_IMITATE_GETCHAR] = { " getchar ", 0 },
    [NCX_IMITATE_FGETS] = { " fgets ", 3 },
    [NCX_IMITATE_FREAD] = { " fread ", 4 },
    [NCX_IMITATE_GETLINE] = { " getline ", 3 },
    [NCX_IMITATE_GETDELIM] = { " getdelim __getdelim ", 4 },
    [NCX_IMITATE_READ] = { " read ", 3 },
    [NCX_IMITATE_SCANF] = { " scanf ", -1 },
    [NCX_IMITATE_FSCANF] = { " fscanf ", -2 },
    [NCX_IMITATE_SSCANF] = { " sscanf ", -2 },
    [NCX_IMITATE_STRTOL] = { " strtol strtoll ", 3 },
    [NCX_IMITATE_STRTOUL] = { " strtoul strtoull ", 3 },
    [NCX_IMITATE_STRTOD] = { " strtod ", 2 },
    [NCX_IMITATE_ATOL] = { " atoi atol atoll ", 1 },
    [NCX_IMITATE_ATOF] = { " atof ", 1 },
    [NCX_IMITATE_STRCHR] = { " strchr ", 2 },
    [NCX_IMITATE_STRCSPN] = { " strcspn ", 2 },
    [NCX_IMITATE_STRCMP] = { " strcmp ", 2 },
    [NCX_IMITATE_STRNCMP] = { " strncmp ", 3 },
    [NCX_IMITATE_MEMCMP] = { " memcmp ", 3 },
    [NCX_IMITATE_STRCPY] = { " strcpy ", 2 },
    [NCX_IMITATE_SPRINTF] = { " sprintf ", -2 },
    [NCX_IMITATE_SNPRINTF] = { " snprintf ", -3 },
    [NCX_IMITATE_STRTOK] = { " strtok ", 2 },
    [NCX_IMITATE_STRTOK_R] = { " strtok_r ", 3 },
    [NCX_IMITATE_TOLOWER] = { " tolower ", 1 },
    [NCX_IMITATE_TOUPPER] = { " toupper ", 1 },
    [NCX_IMITATE_RANDOM] = { " rand random ", 0 },
    [NCX_IMITATE_RAND_R] = { " rand_r ", 1 },
    [NCX_IMITATE_DRAND48] = { " drand48 ", 0 },
    [NCX_IMITATE_LRAND48] = { " lrand48 ", 0 },
  };
  if (op->code == NCX_OP_BULK && !op->is_call)
    return op->operands.count == 2 ? NCX_IMITATE_MEMMOVE : NCX_IMITATE_MEMSET;
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_value_is_word (operand) || operand_index == NCX_MAX_SLICE_VALUES)
      return NCX_IMITATE_NOTHING;
  if (op->result && !ncx_value_is_word (op->result))
    return NCX_IMITATE_NOTHING;
  for (int i = 0; i < (int)(sizeof known / sizeof *known); i++)
    if (known[i].names
        && (op->operands.count == known[i].operands
            || (known[i].operands < 0
                && op->operands.count >= -known[i].operands))
        && calls (op, known[i].names))
      return i;
  return NCX_IMITATE_NOTHING;
}

/* Does OP print no floating-point number, by a constant FORMAT?  */

static bool
prints_plainly (const struct ncx_op *op, int format)
{
  const struct ncx_object *object
      = ncx_address_anchor (op->operands.at[format])->object;
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_type_is_discrete (operand->type))
      return false;
  return object && object->is_read_only;
}

bool
ncx_op_is_imitated_exactly (const struct ncx_op *op)
{
  enum ncx_imitation function = ncx_op_imitation (op);
  if (op->is_call && !op->summary->is_library)
    return false;
  if (function == NCX_IMITATE_SPRINTF || function == NCX_IMITATE_SNPRINTF)
    return prints_plainly (op, function == NCX_IMITATE_SPRINTF ? 1 : 2);
  return function == NCX_IMITATE_STRCPY || function == NCX_IMITATE_STRCHR
         || (op->code == NCX_OP_BULK && function != NCX_IMITATE_NOTHING);
}

/* Has FORMAT a %n?  */

static bool
stores_count (const char *format)
{
  while ((format = strchr (format, '%')))
    {
      format += 1 + strspn (format + 1, "#0123456789$-+ 'I.*hlqLjzZt");
      if (*format == 'n')
        return true;
      format += *format != 0;
    }
  return false;
}

/* May printf write through the operands after FORMAT?  */

static bool
may_store_count (struct ncx_value *format, ncx_text_finder *text_of)
{
  const struct ncx_object *object = ncx_address_anchor (format)->object;
  const char *text = object ? text_of (object) : NULL;
  return !text || stores_count (text);
}

struct ncx_library_call
ncx_library_call (const struct ncx_op *call, ncx_text_finder *text_of)
{
  const struct ncx_libc_effect *effect = effect_of (call);
  if (!effect || (may (call, NCX_MAY_ALLOCATE) && !may (call, NCX_MAY_INPUT)))
    return (struct ncx_library_call){ .is_known = false };

  struct ncx_library_call known = { .is_known = true,
                                    .reads_line = may (call, NCX_MAY_ALLOCATE),
                                    .writes_file = writes_file (call, effect),
                                    .written = effect->summary.writes };
  for (int i = 0; effect->roles[i]; i++)
    if (effect->roles[i] == NCX_ROLE_STREAM
        && call->operands.at[i]->type.kind == NCX_TYPE_POINTER)
      known.streams |= UINT64_C (1) << i;
    else if (effect->roles[i] == NCX_ROLE_PRINT
             && !may_store_count (call->operands.at[i], text_of))
      known.written &= (UINT64_C (1) << i) - 1;
  return known;
}
