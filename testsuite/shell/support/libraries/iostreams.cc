#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>

extern "C" void
use_library (double *u, int n)
{
  std::cin >> u[n - 1];
  u[n - 2] = std::random_device () ();
  std::ofstream ("log", std::ios::app) << u[n / 2 + 1] << '\n';
  std::cout << std::filesystem::copy_file ("log", "data") << std::endl;
}
