// An image as the caller has it, and the float planes that the algorithms work on.
#pragma once

#include <variant>

#include "runtime/parallel.h"
#include "runtime/types.h"

namespace lf {

using Plane = Rows<float>;

/// One grey plane, or red, green and blue.
using Planes = std::vector<Plane>;

struct Corner {
  Index y;
  Index x;
};

/// A rectangle of pixels.
struct Area {
  Range rows;
  Range cols;

  [[nodiscard]] Corner corner() const { return {rows.first, cols.first}; }
  [[nodiscard]] Area within(Area outer) const {
    return {{rows.first - outer.rows.first, rows.count},
            {cols.first - outer.cols.first, cols.count}};
  }
  [[nodiscard]] double size() const { return static_cast<double>(rows.count * cols.count); }
};

/// Interleaved pixels on any scale: grey or RGB, either with alpha.
struct Picture {
  Index width = 0;
  Index height = 0;
  Index channels = 0;
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<float>,
               std::vector<double>>
      pixels;

  [[nodiscard]] Area whole() const { return {{0, height}, {0, width}}; }
  [[nodiscard]] Index colourCount() const { return channels >= 3 ? 3 : 1; }
  [[nodiscard]] bool hasAlpha() const { return channels > colourCount(); }

  /// The area with a margin about it, as far as the picture reaches.
  [[nodiscard]] Area around(Area area, Index margin) const;
  [[nodiscard]] Picture cropped(Area area) const;

  /// 3 if red, green and blue differ anywhere, else 1.
  [[nodiscard]] Index planeCount() const;

  /// With one plane, the mean of the colours; with three, a grey picture is repeated.
  [[nodiscard]] Planes read(Area area, Index planes) const;
  [[nodiscard]] Plane readChannel(Area area, Index channel) const;

  /// One plane goes to every colour. With a mask of the picture's size, only where it is nonzero.
  void write(Corner corner, const Planes& planes, const std::uint8_t* mask = nullptr);
  void writeChannel(Corner corner, const Plane& values, Index channel, const std::uint8_t* mask);

  /// Refuses a picture smaller than a patch, or with a value that is not finite outside the mask.
  void requireUsable(Index patchSize, const std::uint8_t* mask = nullptr) const;

  /// A value as `write` would store it.
  [[nodiscard]] float stored(float value) const;

  /// The value of white: 255 for bytes, and else the one of 1, 255 and 65,535 that fits the pixels.
  [[nodiscard]] double white() const;
};

/// Between RGB and the orthonormal opponent colours, in which white noise stays white and nearly
/// all detail lies in the first plane. One plane is left as it is.
Planes toOpponent(Planes rgb);
Planes fromOpponent(Planes opponent);

Plane cut(const Plane& plane, Area area);

}  // namespace lf
