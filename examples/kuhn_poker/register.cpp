// Search, matches and training are compiled for the game here, apart from its rules.
#include <nomads/bindings/register.h>

#include "kuhn_poker.h"

void kuhn_poker::register_kuhn_poker() { nomads::register_game<KuhnPoker>(); }
