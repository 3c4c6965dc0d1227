/* One struct ncx_update_unit, written once for any type and width.  Its
   includer, update-units.c, defines:

     NAME (x)   the identifier X, made unique
     TARGET     the attributes of its functions
     REAL       float or double, and BITS the integer of that size
     BYTES      the size of a vector
     VECTORS    how many of them a strip is wide  */

typedef REAL NAME (vector)
    __attribute__ ((vector_size (BYTES), aligned (1), may_alias));
typedef BITS NAME (mask)
    __attribute__ ((vector_size (BYTES), aligned (1), may_alias));
typedef REAL NAME (real) __attribute__ ((aligned (1), may_alias));

#define VECTOR NAME (vector)
#define MASK NAME (mask)
#define SCALAR NAME (real)
#define UPDATE_LANES NAME (update_lanes)
#define UPDATE_TILE NAME (update_tile)
#define LANES ((int)(BYTES / sizeof (REAL)))
#define INLINE static inline __attribute__ ((always_inline)) TARGET
#define UPDATED(x, product, adds) ((adds) ? (x) + (product) : (x) - (product))

INLINE VECTOR
NAME (choose) (MASK mask, VECTOR then, VECTOR otherwise)
{
  return (VECTOR)(((MASK)then & mask) | ((MASK)otherwise & ~mask));
}

/* Bits are tested, since comparing numbers could raise an exception.  */

static TARGET bool
NAME (copy) (char *to, const char *from, int64_t step, int64_t count)
{
  const REAL infinity = INFINITY;
  BITS exponent, wild = 0;
  memcpy (&exponent, &infinity, sizeof exponent);
  if (step == sizeof (REAL))
    memcpy (to, from, count * sizeof (REAL));
  else
    for (int64_t k = 0; k < count; k++)
      memcpy (to + k * sizeof (REAL), from + k * step, sizeof (REAL));
#pragma omp simd reduction(| : wild)
  for (int64_t k = 0; k < count; k++)
    wild |= (((const BITS *)(const void *)to)[k] & exponent) == exponent;
  return !wild;
}

static TARGET void
NAME (row) (char *target, const char *source, const char *factor,
            int64_t count, bool adds)
{
  SCALAR *x = (SCALAR *)target;
  const SCALAR *s = (const SCALAR *)source;
  REAL f = *(const SCALAR *)factor;
  int64_t k = 0;
  for (; k + LANES <= count; k += LANES)
    *(VECTOR *)&x[k]
        = UPDATED (*(VECTOR *)&x[k], f * *(const VECTOR *)&s[k], adds);
  for (; k < count; k++)
    x[k] = UPDATED (x[k], f * s[k], adds);
}

/* Give VALUES, one column of a block, the set of UPDATES.  Its rows are the
   lanes of the vectors.  */

INLINE void
UPDATE_LANES (const struct ncx_series *series, uint64_t updates,
              int64_t column, REAL *values, bool adds)
{
  enum
  {
    COUNT = NCX_BLOCK_ROWS / LANES
  };
  VECTOR x[COUNT];
  MASK bits;
  for (int lane = 0; lane < LANES; lane++)
    bits[lane] = (BITS)1 << lane;
  memcpy (x, values, sizeof x);
  for (; updates; updates &= updates - 1)
    {
      int u = __builtin_ctzll (updates);
      const VECTOR *factors = (const VECTOR *)series->factors[u];
      REAL s = *(const SCALAR *)(series->sources[u] + column * sizeof (REAL));
      uint32_t reached = series->reached[u];
      if (reached == UINT32_MAX)
#pragma GCC unroll 16
        for (int v = 0; v < COUNT; v++)
          x[v] = UPDATED (x[v], factors[v] * s, adds);
      else
#pragma GCC unroll 16
        for (int v = 0; v < COUNT; v++)
          x[v] = NAME (choose) ((bits & (BITS)(reached >> v * LANES)) != 0,
                                UPDATED (x[v], factors[v] * s, adds), x[v]);
    }
  memcpy (values, x, sizeof x);
}

static TARGET void
NAME (column) (const struct ncx_series *series, uint64_t updates,
               int64_t column)
{
  REAL values[NCX_BLOCK_ROWS] = { 0 };
  char *first = series->first_row + column * sizeof (REAL);
  int64_t stride = series->row_stride;
  uint32_t rows = 0;
  for (uint64_t left = updates; left && ~rows; left &= left - 1)
    rows |= series->reached[__builtin_ctzll (left)];

  for (int row = 0; row < NCX_BLOCK_ROWS; row++)
    if (rows >> row & 1)
      values[row] = *(SCALAR *)(first + row * stride);
  if (series->adds)
    UPDATE_LANES (series, updates, column, values, true);
  else
    UPDATE_LANES (series, updates, column, values, false);
  for (int row = 0; row < NCX_BLOCK_ROWS; row++)
    if (rows >> row & 1)
      *(SCALAR *)(first + row * stride) = values[row];
}

/* Keep a strip of COUNT ROWS in registers through the set of UPDATES, and
   meanwhile fetch the next strip.  */

INLINE void
UPDATE_TILE (const struct ncx_series *series, const uint8_t *rows, int count,
             uint64_t updates, int64_t column, const char *packed, bool adds)
{
  const VECTOR (*sources)[VECTORS] = (const VECTOR (*)[VECTORS])packed;
  VECTOR x[NCX_TILE_ROWS][VECTORS], *places[NCX_TILE_ROWS];
#pragma GCC unroll 16
  for (int r = 0; r < count; r++)
    {
      places[r] = (VECTOR *)(series->first_row + rows[r] * series->row_stride
                             + column * sizeof (REAL));
#pragma GCC unroll 16
      for (int v = 0; v < VECTORS; v++)
        {
          x[r][v] = places[r][v];
          __builtin_prefetch ((char *)&places[r][VECTORS + v + 1] - 1, 1, 2);
        }
    }
  for (; updates; updates &= updates - 1)
    {
      int u = __builtin_ctzll (updates);
      const SCALAR *factors = (const SCALAR *)series->factors[u];
#pragma GCC unroll 16
      for (int r = 0; r < count; r++)
#pragma GCC unroll 16
        for (int v = 0; v < VECTORS; v++)
          x[r][v] = UPDATED (x[r][v], factors[rows[r]] * sources[u][v], adds);
    }
#pragma GCC unroll 16
  for (int r = 0; r < count; r++)
#pragma GCC unroll 16
    for (int v = 0; v < VECTORS; v++)
      places[r][v] = NAME (choose) ((MASK)sources[series->count][v], x[r][v],
                                    places[r][v]);
}

static TARGET void
NAME (tile) (const struct ncx_series *series, const uint8_t *rows,
             int64_t column, const char *packed)
{
  uint64_t all = UINT64_MAX >> (NCX_MOST_UPDATES - series->count);
  if (series->adds)
    UPDATE_TILE (series, rows, NCX_TILE_ROWS, all, column, packed, true);
  else
    UPDATE_TILE (series, rows, NCX_TILE_ROWS, all, column, packed, false);
}

static TARGET void
NAME (thin_tile) (const struct ncx_series *series, uint8_t row,
                  uint64_t updates, int64_t column, const char *packed)
{
  if (series->adds)
    UPDATE_TILE (series, &row, 1, updates, column, packed, true);
  else
    UPDATE_TILE (series, &row, 1, updates, column, packed, false);
}

static const struct ncx_update_unit NAME (unit)
    = { .size = sizeof (REAL),
        .width = VECTORS * LANES,
        .copy = NAME (copy),
        .row = NAME (row),
        .column = NAME (column),
        .tile = NAME (tile),
        .thin_tile = NAME (thin_tile) };

#undef VECTOR
#undef MASK
#undef SCALAR
#undef UPDATE_LANES
#undef UPDATE_TILE
#undef LANES
#undef INLINE
#undef UPDATED
#undef NAME
#undef REAL
#undef BITS
