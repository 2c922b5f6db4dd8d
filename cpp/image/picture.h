// An image as the caller has it, and the float planes that the algorithms work on.
#pragma once

#include <variant>

#include "runtime/parallel.h"
#include "runtime/types.h"

namespace lf {

using Plane = Rows<float>;

/// One grey plane, or red, green and blue.
using Planes = std::vector<Plane>;

/// Interleaved pixels on the scale 0 to 255: grey or RGB, either with alpha, which is never
/// touched.
struct Picture {
  Index width = 0;
  Index height = 0;
  Index channels = 0;
  std::variant<std::vector<std::uint8_t>, std::vector<float>, std::vector<double>> pixels;

  /// 3 if red, green and blue differ anywhere, else 1.
  [[nodiscard]] Index planeCount() const;

  /// With one plane, the mean of the colours; with three, a grey picture is repeated.
  [[nodiscard]] Planes read(Range rows, Range cols, Index planes) const;
  [[nodiscard]] Plane readPlane(Range rows, Range cols, Index plane, Index planes) const;

  /// Full rows from `firstRow` on. With a mask, only the pixels where it is nonzero.
  void write(Index firstRow, const Planes& planes, const std::vector<std::uint8_t>* mask = nullptr);
  void writePlane(Index firstRow, const Plane& values, Index plane, Index planes,
                  const std::vector<std::uint8_t>* mask);

  /// Nonzero for the fully transparent pixels. Empty if there are none.
  [[nodiscard]] std::vector<std::uint8_t> transparent() const;

  /// Takes the masked pixels from a picture of the same form.
  void copyFrom(const Picture& other, const std::vector<std::uint8_t>& mask);

  /// Makes the masked pixels black.
  void wipe(const std::vector<std::uint8_t>& mask);

  /// Refuses a picture smaller than a patch, or with a value that is not finite outside the mask.
  void requireUsable(Index patchSize, const std::vector<std::uint8_t>* mask = nullptr) const;

  /// A value as `write` would store it.
  [[nodiscard]] float stored(float value) const;
};

/// Between RGB and the orthonormal opponent colours, in which white noise stays white and nearly
/// all detail lies in the first plane. One plane is left as it is.
Planes toOpponent(const Planes& rgb);
Planes fromOpponent(const Planes& opponent);

}  // namespace lf
