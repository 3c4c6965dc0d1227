/* Clocks, random devices and the process's identity agree.  */
/* { dg-runs ranks } */
/* { dg-output "^caught\n$" } */

#include "support/agree.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define AGREE_ON(object) AGREE (digest (&(object), sizeof (object)))

static volatile sig_atomic_t caught;

static void catch (int number)
{
  caught = number;
}

int
main (void)
{
  struct timespec fine;
  struct timeval coarse;
  struct rusage usage;
  char noise[1000];
  FILE *device = fopen ("/dev/urandom", "rb");

  AGREE (time (NULL));
  AGREE (clock ());
  clock_gettime (CLOCK_MONOTONIC, &fine);
  AGREE_ON (fine);
  timespec_get (&fine, TIME_UTC);
  AGREE_ON (fine);
  gettimeofday (&coarse, NULL);
  AGREE_ON (coarse);
  getrusage (RUSAGE_SELF, &usage);
  AGREE_ON (usage);
  AGREE (getrandom (noise, sizeof noise, 0));
  AGREE_ON (noise);
  AGREE (fread (noise, sizeof noise, 1, device));
  AGREE_ON (noise);
  AGREE (getpid ());

  signal (SIGUSR1, catch);
  kill (getpid (), SIGUSR1);
  while (!caught)
    usleep (1000);
  puts ("caught");
  return fclose (device);
}
