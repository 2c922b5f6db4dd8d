// Recordings stay in JavaScript's memory, and C++ works on them a stretch at a time.
#pragma once

#include "bindings/request.h"
#include "signal/tape.h"

namespace lf::js {

/// The request's rows. Reading refuses missing and infinite entries.
Tape inputTape(const Request& request);

/// A new matrix of the shape and precision of the request's rows.
val newLikeInput(const Request& request);

/// Of a matrix in the request's precision.
Tape tapeOf(const val& matrix, const Request& request);

Sequences sequencesOf(const Request& request);

}  // namespace lf::js
