// The entry for helper threads, which web/engine/team.ts calls with no glue around it.
#include <emscripten/em_macros.h>

#include "runtime/parallel.h"

extern "C" EMSCRIPTEN_KEEPALIVE void helpWithLoops() { lf::helpWithLoops(); }
