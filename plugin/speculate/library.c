#include "speculate/library.h"

#include "analysis/simplify.h"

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

static bool
calls_input (const struct ncx_op *op)
{
  return calls (op, " getc fgetc getchar fgets fread getline getdelim scanf"
                    " fscanf feof ferror getwc fgetwc getwchar fgetws read"
                    " pread recv recvfrom readdir time clock clock_gettime"
                    " gettimeofday ");
}

bool
ncx_op_is_input (const struct ncx_op *op)
{
  return calls_input (op) || op->is_volatile;
}

static bool
calls_output (const struct ncx_op *op)
{
  return calls (op, " putc fputc putchar puts fputs fwrite printf fprintf"
                    " fflush ");
}

bool
ncx_op_is_stream_call (const struct ncx_op *op)
{
  return calls_input (op) || calls_output (op) || calls (op, " write ungetc ");
}

bool
ncx_op_forgets_pointers (const struct ncx_op *op)
{
  return calls_output (op)
         || calls (op, " fgets fread read write scanf fscanf sscanf atoi atol"
                       " atoll atof sprintf snprintf ");
}

bool
ncx_op_finds_locale (const struct ncx_op *op)
{
  return op->code == NCX_OP_PURE && !op->operands.count
         && calls (op, " __ctype_b_loc __ctype_tolower_loc"
                       " __ctype_toupper_loc ");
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
  return calls_output (op) && !op->effects.count;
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

/* The operands from FORMAT on that printf may write through.  */

static uint64_t
counts_stored (const struct ncx_op *call, int format, ncx_text_finder *text_of)
{
  const struct ncx_object *object
      = ncx_address_anchor (call->operands.at[format])->object;
  const char *text = object ? text_of (object) : NULL;
  return text && !stores_count (text) ? 0 : UINT64_MAX << format << 1;
}

static bool
writes_file (const struct ncx_op *call, int streams)
{
  if (calls (call, " write "))
    return !ncx_value_is_constant (call->operands.at[0], 1)
           && !ncx_value_is_constant (call->operands.at[0], 2);
  return calls_output (call) && streams
         && !is_standard_stream (call->operands.at[__builtin_ctz (streams)]);
}

struct ncx_library_call
ncx_library_call (const struct ncx_op *call, ncx_text_finder *text_of)
{
  static const struct
  {
    const char *names;
    int64_t written;
    int operands; /* The last is a format, if it is negative.  */
    int streams;
  } known[] = {
    { " getchar rand random drand48 lrand48 ", 0, 0, 0 },
    { " rand_r ", 1, 1, 0 },
    { " getc fgetc feof ferror fflush ", 0, 1, 1 },
    { " putchar puts atoi atol atoll atof tolower toupper ", 0, 1, 0 },
    { " putc fputc fputs ungetc ", 0, 2, 2 },
    { " strchr strrchr strstr strspn strcspn ", 0, 2, 0 },
    { " fgets ", 1, 3, 4 },
    { " fread ", 1, 4, 8 },
    { " fwrite ", 0, 4, 8 },
    { " getline ", 3, 3, 4 },
    { " getdelim __getdelim ", 3, 4, 8 },
    { " read strtol strtoll strtoul strtoull ", 2, 3, 0 },
    { " write ", 0, 3, 0 },
    { " strtod ", 2, 2, 0 },
    { " strcpy ", 1, 2, 0 },
    { " scanf ", ~1, -1, 0 },
    { " fscanf ", ~3, -2, 1 },
    { " sscanf ", ~3, -2, 0 },
    { " printf ", 0, -1, 0 },
    { " fprintf ", 0, -2, 1 },
    { " sprintf ", 1, -2, 0 },
    { " snprintf ", 1, -3, 0 },
  };
  int count = call->operands.count;
  for (size_t i = 0; count <= 64 && i < sizeof known / sizeof *known; i++)
    {
      int format = -known[i].operands - 1;
      if ((format < 0 ? count == known[i].operands : count > format)
          && calls (call, known[i].names))
        return (struct ncx_library_call){
          true, calls (call, " getline getdelim __getdelim "),
          writes_file (call, known[i].streams),
          (uint64_t)known[i].written
              | (format < 0 ? 0 : counts_stored (call, format, text_of)),
          (uint64_t)known[i].streams
        };
    }
  return (struct ncx_library_call){ .is_known = false };
}
