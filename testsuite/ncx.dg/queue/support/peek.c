/* Code in another file, which has no hooks.  */

unsigned *watched;

unsigned
peek (int index)
{
  return watched[index];
}
