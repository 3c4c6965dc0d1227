double times[3] = { 1, 2, 3 };

double
link (double first, double second)
{
  return first * 10 + second;
}
