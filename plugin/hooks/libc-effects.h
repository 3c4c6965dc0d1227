#include "summary/libc.h"
