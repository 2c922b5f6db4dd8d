// Tells which components are not the brain's. Each kind has several signs, and must show them all.
#pragma once

#include "eeg/recording.h"
#include "ica/ica_model.h"

namespace lf {

enum class ArtifactKind : std::uint8_t { kBlink, kEyeMovement, kHeart, kLine, kMuscle };

struct Artifact {
  Index component = 0;
  std::optional<ArtifactKind> kind{};  ///< None for a component that a user wants out whole.
  double score = 1;      ///< 0.5 if its weakest sign is just strong enough, and towards 1 beyond.
  double frequency = 0;  ///< Of the hum, or the number of blinks, glances or beats in a second.
};

using Artifacts = std::vector<Artifact>;

/// The signs are those of a copy that is high-passed at this many hertz.
inline constexpr double kUsualHighPass = 1;

/// At most one for each component, in order. `places` is as in scalp.h, or empty. A component is
/// line noise if that share of its power is hum.
Artifacts findArtifacts(const Ica& model, const PreparedEeg& recording, const Matrix& places,
                        double leastHum = 0.5);

}  // namespace lf
