#include "tax.h"

int tax(int cents) { return cents / 5; }
