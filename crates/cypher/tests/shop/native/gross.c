#include "tax.h"

int gross(int cents) { return cents + tax(cents); }
