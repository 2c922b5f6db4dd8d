// The network that a variational autoencoder's training starts from.
#pragma once

#include "autoencoders/variational_autoencoder.h"
#include "autoencoders/variational_network.h"

namespace lf {

/// The least σ, for entries of unit mean square. Floats could not train below it.
inline constexpr double kLeastNoise = 1e-4;

/// For centred rows whose entries have unit mean square.
VariationalNetwork<float> startingNetwork(const View<float>& rows,
                                          const VariationalOptions& options, Random& random);

}  // namespace lf
