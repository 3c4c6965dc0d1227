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
   nothing.  */

#include "speculate/ranges/walk.h"

/* The load of VALUE, through copies only.  */

static const struct ncx_op *
load_of (const struct ncx_value *value)
{
  while (ncx_value_defined_by (value, NCX_OP_COPY))
    value = value->definition->operands.at[0];
  const struct ncx_op *load = ncx_value_defined_by (value, NCX_OP_LOAD);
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

/* Add TEST as a scan, if it compares its operand SIDE, just loaded, with a
   pivot from before its loop.  */

static void
consider (struct ncx_walker *walker, const struct ncx_op *test, int side)
{
  const struct ncx_op *element = load_of (test->operands.at[side]);
  const struct ncx_op *pivot = load_of (test->operands.at[!side]);
  if (walker->scan_count < NCX_MAX_SCANS && element && pivot
      && element->block == test->block
      && !ncx_loop_contains (test->block->loop, pivot->block->loop)
      && ncx_types_equal (element->result->type, pivot->result->type))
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

unsigned
ncx_scans_load (const struct ncx_walker *walker, struct ncx_path *path,
                const struct ncx_op *load, struct ncx_symbolic address)
{
  unsigned stops = 0;
  for (int i = 0; i < walker->scan_count; i++)
    {
      if (load == walker->scans[i].pivot)
        path->sentinels[i] = address;
      if (ncx_polys_equal (path->sentinels[i].poly, address.poly)
          && !load->effects.at[0]->is_bit_field
          && ncx_types_equal (load->result->type,
                              walker->scans[i].element->result->type))
        stops |= 1u << i;
    }
  return stops;
}

static void
lose (const struct ncx_walker *walker, struct ncx_path *path, int scan)
{
  struct ncx_symbolic *sentinel = &path->sentinels[scan];
  sentinel->poly = ncx_poly_add (
      sentinel->poly, ncx_poly_scale (ncx_poly_index (ncx_symbol_new ()),
                                      element_size (walker, scan)));
}

void
ncx_scans_forget (const struct ncx_walker *walker, struct ncx_path *path)
{
  for (int i = 0; i < walker->scan_count; i++)
    lose (walker, path, i);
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
  int64_t size = element_size (walker, scan);
  bool is_element = address.base == sentinel->base && effect->size == size
                    && !effect->is_bit_field;
  const struct ncx_poly *gap
      = ncx_poly_subtract (address.poly, sentinel->poly);
  if (!sentinel->poly || (address.base == NCX_BASE_OWN && sentinel->base >= 0))
    ;
  else if (is_element
           && ncx_symbolic_of (walker, &path, store->operands.at[1]).stops
                      >> scan
                  & 1)
    *sentinel = address;
  else
    {
      if (is_element)
        {
          ncx_path_assume_apart (walker, path, gap, size, out);
          path.facts = ncx_facts_add (
              ncx_facts_add (path.facts, ncx_poly_shift (gap, size - 1)),
              ncx_poly_shift (ncx_poly_scale (gap, -1), size - 1));
        }
      lose (walker, &path, scan);
    }
  NCX_PUSH (out->all, path);
}

void
ncx_scans_store (struct ncx_walker *walker, struct ncx_path path,
                 const struct ncx_op *store, struct ncx_paths *out)
{
  struct ncx_paths paths = { 0 };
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
