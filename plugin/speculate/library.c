#include "speculate/library.h"

#include <string.h>

/* Is OP a call of one of NAMES, which has a space before and after each?  */

static bool
calls (const struct ncx_op *op, const char *names)
{
  if (!op->is_call || !op->text || op->text[0] != '\'')
    return false;
  const char *name = op->text + 1;
  if (strncmp (name, "__builtin_", strlen ("__builtin_")) == 0)
    name += strlen ("__builtin_");
  int length = (int)strlen (name) - 1;
  if (strstr (name, "_unlocked'"))
    length -= (int)strlen ("_unlocked");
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
  return calls_input (op)
         || (op->code == NCX_OP_UNSUPPORTED && strstr (op->text, "volatile"));
}

bool
ncx_op_is_stream_call (const struct ncx_op *op)
{
  return calls_input (op)
         || calls (op, " putc fputc putchar puts fputs fwrite printf fprintf"
                       " fflush write ungetc ");
}

enum ncx_imitation
ncx_op_imitation (const struct ncx_op *op)
{
  static const struct
  {
    const char *names;
    int operands;
  } known[] = {
    [NCX_IMITATE_MEMMOVE] = { " memcpy memmove ", 3 },
    [NCX_IMITATE_MEMSET] = { " memset ", 3 },
    [NCX_IMITATE_STRLEN] = { " strlen ", 1 },
    [NCX_IMITATE_GETC] = { " getc fgetc ", 1 },
    [NCX_IMITATE_GETCHAR] = { " getchar ", 0 },
    [NCX_IMITATE_FGETS] = { " fgets ", 3 },
    [NCX_IMITATE_FREAD] = { " fread ", 4 },
  };
  if (op->code == NCX_OP_BULK && !op->is_call)
    return op->operands.count == 2 ? NCX_IMITATE_MEMMOVE : NCX_IMITATE_MEMSET;
  NCX_FOR_EACH (operand, op->operands)
    if (!ncx_type_is_discrete (operand->type))
      return NCX_IMITATE_NOTHING;
  if (op->result && !ncx_type_is_discrete (op->result->type))
    return NCX_IMITATE_NOTHING;
  for (int i = NCX_IMITATE_MEMMOVE; i <= NCX_IMITATE_FREAD; i++)
    if (op->operands.count == known[i].operands && calls (op, known[i].names))
      return i;
  return NCX_IMITATE_NOTHING;
}
