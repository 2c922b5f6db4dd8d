#include "image/picture.h"

#include "runtime/error.h"

namespace lf {
namespace {

Index colourCount(const Picture& picture) { return picture.channels >= 3 ? 3 : 1; }

template <class Pixel>
Pixel toPixel(float value) {
  if constexpr (std::is_integral_v<Pixel>) {
    return static_cast<Pixel>(std::rint(value > 0 ? std::min(value, 255.0F) : 0.0F));
  } else {
    return value;
  }
}

Planes mixColours(const Planes& planes, const Eigen::Matrix3f& mix) {
  if (planes.size() == 1) return planes;
  Planes mixed;
  for (Index c = 0; c < 3; ++c) {
    mixed.emplace_back(mix(c, 0) * planes[0] + mix(c, 1) * planes[1] + mix(c, 2) * planes[2]);
  }
  return mixed;
}

Eigen::Matrix3f opponentAxes() {
  return Eigen::Matrix3f{{1, 1, 1}, {1, 0, -1}, {1, -2, 1}}.rowwise().normalized();
}

}  // namespace

Index Picture::planeCount() const {
  const auto hasColour = [&](const auto& values) {
    for (std::size_t at = 0; at < values.size(); at += channels) {
      if (values[at] != values[at + 1] || values[at] != values[at + 2]) return true;
    }
    return false;
  };
  return channels >= 3 && std::visit(hasColour, pixels) ? 3 : 1;
}

Plane Picture::readPlane(Range rows, Range cols, Index plane, Index planes) const {
  Plane result(rows.count, cols.count);
  const bool averages = planes < colourCount(*this);
  const auto copy = [&](const auto& values) {
    for (Index y = 0; y < rows.count; ++y) {
      const auto* from = &values[((rows.first + y) * width + cols.first) * channels];
      from += std::min(plane, colourCount(*this) - 1);
      for (Index x = 0; x < cols.count; ++x, from += channels) {
        const double value = averages ? (double{0} + from[0] + from[1] + from[2]) / 3 : from[0];
        result(y, x) = static_cast<float>(value);
      }
    }
  };
  std::visit(copy, pixels);
  return result;
}

Planes Picture::read(Range rows, Range cols, Index planes) const {
  Planes result(planes);
  for (Index c = 0; c < planes; ++c) result[c] = readPlane(rows, cols, c, planes);
  return result;
}

void Picture::writePlane(Index firstRow, const Plane& values, Index plane, Index planes,
                         const std::vector<std::uint8_t>* mask) {
  const Index end = planes == 1 ? colourCount(*this) : plane + 1;
  const auto copy = [&]<class Pixel>(std::vector<Pixel>& to) {
    for (Index i = 0, at = firstRow * width; i < values.size(); ++i, ++at) {
      if (mask != nullptr && (*mask)[at] == 0) continue;
      for (Index c = plane; c < end; ++c) to[at * channels + c] = toPixel<Pixel>(values.data()[i]);
    }
  };
  std::visit(copy, pixels);
}

void Picture::write(Index firstRow, const Planes& planes, const std::vector<std::uint8_t>* mask) {
  for (Index c = 0; c < std::ssize(planes); ++c)
    writePlane(firstRow, planes[c], c, std::ssize(planes), mask);
}

std::vector<std::uint8_t> Picture::transparent() const {
  std::vector<std::uint8_t> mask;
  const auto find = [&](const auto& values) {
    for (Index at = 0; at < width * height; ++at) {
      if (values[(at + 1) * channels - 1] != 0) continue;
      mask.resize(width * height);
      mask[at] = 1;
    }
  };
  if (channels > colourCount(*this)) std::visit(find, pixels);
  return mask;
}

void Picture::copyFrom(const Picture& other, const std::vector<std::uint8_t>& mask) {
  const auto copy = [&]<class Values>(Values& to) {
    const auto& from = std::get<Values>(other.pixels);
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (mask[i / channels] != 0) to[i] = from[i];
    }
  };
  std::visit(copy, pixels);
}

void Picture::wipe(const std::vector<std::uint8_t>& mask) {
  const Plane black = Plane::Zero(1, width);
  for (Index y = 0; y < height; ++y) writePlane(y, black, 0, 1, &mask);
}

float Picture::stored(float value) const {
  return pixels.index() == 0 ? static_cast<float>(toPixel<std::uint8_t>(value)) : value;
}

void Picture::requireUsable(Index patchSize, const std::vector<std::uint8_t>* mask) const {
  if (std::min(width, height) < patchSize) {
    throw Error("shape",
                text("The image is ", width, " × ", height, " pixels, smaller than a patch of ",
                     patchSize, " × ", patchSize, "."));
  }
  const auto check = [&](const auto& values) {
    for (Index at = 0; at < width * height; ++at) {
      for (Index c = 0; c < colourCount(*this); ++c) {
        const double value = values[at * channels + c];
        if (std::abs(value) <= 1e6 || (mask != nullptr && (*mask)[at] != 0)) continue;
        throw Error("non-finite",
                    text("The pixel in row ", at / width, ", column ", at % width, " is ", value,
                         ". Values are on the scale 0 to 255, and must lie within"
                         " ±1e6. inpaint can fill missing pixels."));
      }
    }
  };
  if (pixels.index() != 0) std::visit(check, pixels);
}

Planes toOpponent(const Planes& rgb) { return mixColours(rgb, opponentAxes()); }

Planes fromOpponent(const Planes& opponent) {
  return mixColours(opponent, opponentAxes().transpose());
}

}  // namespace lf
