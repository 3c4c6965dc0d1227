/* Where the scans of a partition must stop.  Hoare's has no test of its
   subscripts:

       pivot = a[middle];
       while (i <= j)
         {
           while (a[i] < pivot) i++;
           while (a[j] > pivot) j--;
           if (i <= j) swap (&a[i++], &a[j--]);
         }

   So for each such test, a path keeps the address of one element that fails
   it: its sentinel.  At first that is where the pivot came from, which is not
   less than itself; then wherever the test failed, or such an element was
   stored. An element that passes is not the sentinel, which is a fact about
   addresses like any other, and invariants.c does the rest.  A sentinel that
   may have been overwritten is moved by an unknown distance, and so tells
   nothing.

   The pivot may be chosen among several elements, and a scan may test one
   member of structures that are swapped whole.  */

#include "speculate/ranges/walk.h"

#include <string.h>

enum
{
  /* The unit by which a lost sentinel moves.  Any is sound; a multiple of the
     usual sizes of structures keeps it at the same member.  */
  LOST_UNIT = 64 * 9 * 5 * 7 * 11 * 13
};

static const struct ncx_value *
original (const struct ncx_value *value)
{
  while (ncx_value_defined_by (value, NCX_OP_COPY))
    value = value->definition->operands.at[0];
  return value;
}

/* The load of VALUE, through copies only.  */

static const struct ncx_op *
load_of (const struct ncx_value *value)
{
  const struct ncx_op *load
      = ncx_value_defined_by (original (value), NCX_OP_LOAD);
  return load && !load->effects.at[0]->is_bit_field ? load : NULL;
}

static bool
only_reads (const struct ncx_block *block)
{
  NCX_FOR_EACH (op, block->ops)
    if (ncx_op_has_side_effect (op) && op->code != NCX_OP_BRANCH)
      return false;
  return true;
}

/* Could VALUE, which has a definition, be one of the elements?  */

static bool
may_be_element (const struct ncx_value *value)
{
  enum ncx_opcode code = value->definition->code;
  return load_of (value) || code == NCX_OP_PHI || code == NCX_OP_MIN
         || code == NCX_OP_MAX || value->definition->is_call;
}

/* Add TEST as a scan, if it compares its operand SIDE, just loaded, with a
   pivot from before its loop.  */

static void
consider (struct ncx_walker *walker, const struct ncx_op *test, int side)
{
  const struct ncx_op *element = load_of (test->operands.at[side]);
  const struct ncx_value *pivot = original (test->operands.at[!side]);
  if (walker->scan_count < NCX_MAX_SCANS && element
      && element->block == test->block
      && (pivot->definition
              ? may_be_element (pivot)
                    && !ncx_loop_contains (test->block->loop,
                                           pivot->definition->block->loop)
              : pivot->kind == NCX_VALUE_INPUT && walker->stack.count > 1)
      && ncx_types_equal (element->result->type, pivot->type))
    walker->scans[walker->scan_count++]
        = (struct ncx_scan){ test, element, pivot };
}

void
ncx_scans_find (struct ncx_walker *walker, const struct ncx_function *function)
{
  NCX_FOR_EACH (block, function->blocks)
    {
      const struct ncx_op *branch = ncx_block_ending (block, NCX_OP_BRANCH);
      const struct ncx_op *test
          = branch ? branch->operands.at[0]->definition : NULL;
      if (test && test->block == block
          && (test->code == NCX_OP_LESS || test->code == NCX_OP_GREATER)
          && only_reads (block) && only_reads (block->successors.at[0]))
        for (int side = 0; side < 2; side++)
          consider (walker, test, side);
    }
}

static int64_t
element_size (const struct ncx_walker *walker, int scan)
{
  return walker->scans[scan].element->effects.at[0]->size;
}

static struct ncx_cell
cell_at (struct ncx_value *address)
{
  struct ncx_cell cell;
  cell.object = ncx_address_split (address, &cell.offset)->object;
  return cell;
}

void
ncx_scans_load (struct ncx_walker *walker, struct ncx_path *path,
                const struct ncx_op *load, struct ncx_symbolic *form)
{
  if (load->effects.at[0]->is_bit_field)
    return;
  struct ncx_cell cell = cell_at (load->operands.at[0]);
  struct ncx_source *source = NCX_NEW (struct ncx_source);
  *source = (struct ncx_source){
    ncx_symbolic_of (walker, path, load->operands.at[0]), path->version
  };
  form->source = source;
  for (int i = 0; i < walker->scan_count; i++)
    if ((ncx_polys_equal (path->sentinels[i].poly, source->address.poly)
         || (cell.object && cell.object == path->cells[i].object
             && cell.offset == path->cells[i].offset))
        && ncx_types_equal (load->result->type,
                            walker->scans[i].element->result->type))
      form->stops |= 1u << i;
}

static void
lose (struct ncx_path *path, int scan)
{
  struct ncx_symbolic *sentinel = &path->sentinels[scan];
  sentinel->poly = ncx_poly_add (
      sentinel->poly,
      ncx_poly_scale (ncx_poly_index (ncx_symbol_new ()), LOST_UNIT));
}

/* What stopped a scan under an earlier pivot need not do so now.  */

void
ncx_scans_define (struct ncx_walker *walker, struct ncx_path *path,
                  const struct ncx_value *value)
{
  for (int i = 0; value && i < walker->scan_count; i++)
    {
      if (value != walker->scans[i].pivot)
        continue;
      struct ncx_symbolic form = ncx_symbolic_of (walker, path, value);
      path->cells[i].object = NULL;
      if (form.source && form.source->version == path->version)
        path->sentinels[i] = form.source->address;
      else
        lose (path, i);
      form.stops |= 1u << i;
      ncx_path_define (path, value, form);
    }
}

void
ncx_path_blur (struct ncx_path *path)
{
  path->version = ncx_mark_new ();
  memset (path->cells, 0, sizeof path->cells);
}

void
ncx_scans_forget (const struct ncx_walker *walker, struct ncx_path *path)
{
  ncx_path_blur (path);
  for (int i = 0; i < walker->scan_count; i++)
    lose (path, i);
}

/* Where in what STORE writes is there a value that stops SCAN?  Negative if
   that is not known.  */

static int64_t
stop_within (struct ncx_walker *walker, const struct ncx_path *path,
             const struct ncx_op *store, int scan)
{
  const struct ncx_effect *effect = store->effects.at[0];
  int64_t spare = effect->size - element_size (walker, scan), offset;
  if (effect->is_bit_field || store->operands.count < 2)
    return -1;
  struct ncx_symbolic from
      = ncx_symbolic_of (walker, path, store->operands.at[1]);
  if (store->code == NCX_OP_STORE)
    return !spare && from.stops >> scan & 1 ? 0 : -1;
  return ncx_poly_is_constant (
             ncx_poly_subtract (path->sentinels[scan].poly, from.poly),
             &offset)
                 && offset <= spare
             ? offset
             : -1;
}

/* Is GAP, the start of a store of SIZE bytes less that of an ELEMENT, such
   that they never meet?  So it is for different members of structures.  */

static bool
always_misses (const struct ncx_poly *gap, int64_t size, int64_t element)
{
  int64_t period = 0, constant = 0;
  for (int i = 0; i < gap->count; i++)
    if (gap->term[i].index)
      period = ncx_gcd (period, gap->term[i].constant);
    else
      constant = gap->term[i].constant;
  if (!period)
    return constant >= element || constant <= -size;
  constant = (constant % period + period) % period;
  return constant >= element && constant - period <= -size;
}

/* Add to OUT how PATH goes on, as far as SCAN is concerned, past STORE.  It
   either misses the sentinel, on one side or the other, or hits it.  */

static void
store_for (struct ncx_walker *walker, struct ncx_path path,
           const struct ncx_op *store, int scan, struct ncx_paths *out)
{
  struct ncx_symbolic address
      = ncx_symbolic_of (walker, &path, store->operands.at[0]);
  const struct ncx_effect *effect = store->effects.at[0];
  struct ncx_symbolic *sentinel = &path.sentinels[scan];
  int64_t element = element_size (walker, scan);
  int64_t stop = stop_within (walker, &path, store, scan);
  const struct ncx_poly *gap
      = ncx_poly_subtract (address.poly, sentinel->poly);
  bool is_alike
      = gap && address.base == sentinel->base && !effect->is_bit_field;
  if (!sentinel->poly || (address.base == NCX_BASE_OWN && sentinel->base >= 0))
    ;
  else if (is_alike && stop >= 0)
    sentinel->poly = ncx_poly_shift (address.poly, stop);
  else if (!is_alike)
    lose (&path, scan);
  else if (!always_misses (gap, effect->size, element))
    {
      /* Twice the distance between the middles, and the least for a miss.  */
      const struct ncx_poly *apart
          = ncx_poly_shift (ncx_poly_scale (gap, 2), effect->size - element);
      int64_t least = effect->size + element;
      ncx_path_assume_apart (walker, path, apart, least, out);
      path.facts = ncx_facts_add (
          ncx_facts_add (path.facts, ncx_poly_shift (apart, least - 1)),
          ncx_poly_shift (ncx_poly_scale (apart, -1), least - 1));
      lose (&path, scan);
    }
  NCX_PUSH (out->all, path);
}

/* Keep PATH's cell for SCAN right, past STORE.  */

static void
update_cell (struct ncx_walker *walker, struct ncx_path *path,
             const struct ncx_op *store, int scan)
{
  const struct ncx_effect *effect = store->effects.at[0];
  struct ncx_cell cell = cell_at (store->operands.at[0]);
  struct ncx_cell *held = &path->cells[scan];
  int64_t stop = stop_within (walker, path, store, scan);
  if (cell.object && cell.object->is_automatic && stop >= 0)
    *held = (struct ncx_cell){ cell.object, cell.offset + stop };
  else if (cell.object
               ? cell.object == held->object
                     && (effect->is_bit_field
                         || !always_misses (
                             ncx_poly_constant (cell.offset - held->offset),
                             effect->size, element_size (walker, scan)))
               : ncx_symbolic_of (walker, path, store->operands.at[0]).base
                     < 0)
    held->object = NULL;
}

void
ncx_scans_store (struct ncx_walker *walker, struct ncx_path path,
                 const struct ncx_op *store, struct ncx_paths *out)
{
  struct ncx_paths paths = { 0 };
  path.version = ncx_mark_new ();
  for (int scan = 0; scan < walker->scan_count; scan++)
    update_cell (walker, &path, store, scan);
  NCX_PUSH (paths.all, path);
  for (int scan = 0; scan < walker->scan_count; scan++)
    {
      struct ncx_paths next = { 0 };
      for (int i = 0; i < paths.all.count; i++)
        store_for (walker, paths.all.at[i], store, scan, &next);
      paths = next;
    }
  for (int i = 0; i < paths.all.count; i++)
    NCX_PUSH (out->all, paths.all.at[i]);
}

bool
ncx_scans_take_test (struct ncx_walker *walker, struct ncx_path path,
                     const struct ncx_op *test, bool is_true,
                     struct ncx_paths *out)
{
  for (int i = 0; i < walker->scan_count; i++)
    {
      if (walker->scans[i].test != test || !path.sentinels[i].poly)
        continue;
      struct ncx_symbolic address = ncx_symbolic_of (
          walker, &path, walker->scans[i].element->operands.at[0]);
      if (is_true)
        ncx_path_assume_apart (
            walker, path,
            ncx_poly_subtract (path.sentinels[i].poly, address.poly), 1, out);
      else
        {
          path.sentinels[i] = address;
          NCX_PUSH (out->all, path);
        }
      return true;
    }
  return false;
}
