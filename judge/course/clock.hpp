#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace judge::course {

struct Moment {
  std::int64_t seconds = 0;  ///< Since 1970, in UTC.
  bool hasOffset = false;    ///< Whether it was written with one, and so needed no time zone.
};

Moment now();

/// "2026-03-01 23:59:30Z", which every Clock reads alike, and which sorts as the times do.
std::string exactTime(std::int64_t seconds);

/// The clocks of one time zone. Threads may share one. A mistake is an OperatorError with only the cause.
class Clock {
 public:
  /// `zone` is a name such as "Europe/Lisbon", or empty for a clock that never changes.
  explicit Clock(const std::string& zone);
  Clock() : Clock(std::string()) {}

  /// Which is meant of a time that comes twice, as summer time ends.
  enum class Twice { First, Second };

  /// Reads "2026-03-01 23:59", with seconds or an offset if need be, and dates as Moodle spells them out.
  Moment read(const std::string& text, Twice twice) const;
  /// "2026-03-01 23:59", and the seconds if there are any.
  std::string text(Moment moment) const;
  /// "2026-03-01".
  std::string dayOf(Moment moment) const { return text(moment).substr(0, std::size("2026-03-01") - 1); }

  const std::string& zone() const { return zone_; }

 private:
  struct Rules;

  std::string zone_;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace judge::course
