#include "image/picture.h"

#include "runtime/error.h"

namespace lf {
namespace {

template <class Pixel>
Pixel toPixel(float value) {
  if constexpr (std::is_integral_v<Pixel>) {
    constexpr float kLargest = std::numeric_limits<Pixel>::max();
    return static_cast<Pixel>(std::rint(value > 0 ? std::min(value, kLargest) : 0.0F));
  } else {
    return value;
  }
}

Planes mixColours(Planes planes, const Eigen::Matrix3f& mix) {
  if (planes.size() == 1) return planes;
  Row<float> first;
  Row<float> second;
  for (Index y = 0; y < planes[0].rows(); ++y) {
    first = planes[0].row(y);
    second = planes[1].row(y);
    for (Index c = 0; c < 3; ++c)
      planes[c].row(y) = mix(c, 0) * first + mix(c, 1) * second + mix(c, 2) * planes[2].row(y);
  }
  return planes;
}

Eigen::Matrix3f opponentAxes() {
  return Eigen::Matrix3f{{1, 1, 1}, {1, 0, -1}, {1, -2, 1}}.rowwise().normalized();
}

Range widened(Range range, Index margin, Index length) {
  const Index first = std::max<Index>(0, range.first - margin);
  return {first, std::min(length, range.end() + margin) - first};
}

}  // namespace

Area Picture::around(Area area, Index margin) const {
  return {widened(area.rows, margin, height), widened(area.cols, margin, width)};
}

Picture Picture::cropped(Area area) const {
  Picture part{area.cols.count, area.rows.count, channels, {}};
  const auto copy = [&]<class Values>(const Values& from) {
    Values to(part.width * part.height * channels);
    for (Index y = 0; y < part.height; ++y) {
      std::copy_n(&from[((area.rows.first + y) * width + area.cols.first) * channels],
                  part.width * channels, &to[y * part.width * channels]);
    }
    part.pixels = std::move(to);
  };
  std::visit(copy, pixels);
  return part;
}

Index Picture::planeCount() const {
  const auto hasColour = [&](const auto& values) {
    for (std::size_t at = 0; at < values.size(); at += channels) {
      if (values[at] != values[at + 1] || values[at] != values[at + 2]) return true;
    }
    return false;
  };
  return channels >= 3 && std::visit(hasColour, pixels) ? 3 : 1;
}

Plane Picture::readChannel(Area area, Index channel) const {
  Plane result(area.rows.count, area.cols.count);
  const auto copy = [&, step = channels](const auto& values) {
    for (Index y = 0; y < area.rows.count; ++y) {
      const auto* from =
          &values[((area.rows.first + y) * width + area.cols.first) * step + channel];
      float* to = &result(y, 0);
      for (const float* end = to + area.cols.count; to != end; from += step)
        *to++ = static_cast<float>(*from);
    }
  };
  std::visit(copy, pixels);
  return result;
}

Planes Picture::read(Area area, Index planes) const {
  Planes result(std::max(planes, colourCount()));
  for (Index c = 0; c < std::ssize(result); ++c)
    result[c] = readChannel(area, std::min(c, colourCount() - 1));
  // As differences, so that the mean of three equal values is that value.
  if (planes < colourCount()) result[0] += ((result[1] - result[0]) + (result[2] - result[0])) / 3;
  result.resize(planes);
  return result;
}

void Picture::writeChannel(Corner corner, const Plane& values, Index channel,
                           const std::uint8_t* mask) {
  const auto copy = [&, step = channels]<class Pixel>(std::vector<Pixel>& stored) {
    for (Index y = 0; y < values.rows(); ++y) {
      const Index at = (corner.y + y) * width + corner.x;
      const float* from = &values(y, 0);
      Pixel* to = &stored[at * step + channel];
      for (Index x = 0, count = values.cols(); x < count; ++x) {
        if (mask == nullptr || mask[at + x] != 0) to[x * step] = toPixel<Pixel>(from[x]);
      }
    }
  };
  std::visit(copy, pixels);
}

void Picture::write(Corner corner, const Planes& planes, const std::uint8_t* mask) {
  for (Index c = 0; c < colourCount(); ++c)
    writeChannel(corner, planes[c % planes.size()], c, mask);
}

float Picture::stored(float value) const {
  const auto round = [&]<class Pixel>(const std::vector<Pixel>&) {
    return static_cast<float>(toPixel<Pixel>(value));
  };
  return std::visit(round, pixels);
}

double Picture::white() const {
  if (pixels.index() == 0) return 255;
  float largest = 0;
  for (Index y = 0; y < height; ++y)
    largest = std::max(largest, read({{y, 1}, {0, width}}, 1)[0].maxCoeff());
  constexpr float kHeadroom = 4;  // Floats may pass white, by noise or in highlights.
  return largest <= kHeadroom ? 1 : largest <= 255 * kHeadroom ? 255 : 65'535;
}

void Picture::requireUsable(Index patchSize, const std::uint8_t* mask) const {
  if (std::min(width, height) < patchSize) {
    refuse("shape", "The image is ", width, " × ", height, " pixels, smaller than a patch of ",
           patchSize, " × ", patchSize, ".");
  }
  const auto check = [&]<class Pixel>(const std::vector<Pixel>& values) {
    for (Index at = 0; std::is_floating_point_v<Pixel> && at < width * height; ++at) {
      for (Index c = 0; c < colourCount(); ++c) {
        const double value = values[at * channels + c];
        if (std::abs(value) <= 1e12 || (mask != nullptr && mask[at] != 0)) continue;
        refuse("non-finite", "The pixel in row ", at / width, ", column ", at % width, " is ",
               value, ". Values must lie within ±1e12. inpaint can fill missing pixels.");
      }
    }
  };
  std::visit(check, pixels);
}

Planes toOpponent(Planes rgb) { return mixColours(std::move(rgb), opponentAxes()); }

Planes fromOpponent(Planes opponent) {
  return mixColours(std::move(opponent), opponentAxes().transpose());
}

Plane cut(const Plane& plane, Area area) {
  return plane.block(area.rows.first, area.cols.first, area.rows.count, area.cols.count);
}

}  // namespace lf
