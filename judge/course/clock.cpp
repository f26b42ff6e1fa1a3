#include "course/clock.hpp"

#include <unicode/basictz.h>
#include <unicode/smpdtfmt.h>
#include <unicode/strenum.h>

#include <chrono>
#include <optional>
#include <vector>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::course {
namespace {

using DateForms = std::vector<std::unique_ptr<icu::SimpleDateFormat>>;

constexpr double kMillis = 1000;
/// 1990. What lies before it was written with a year of two digits.
constexpr UDate kEarliestDate = 631'152'000 * kMillis;

/// Forms that read and write a wall clock as if it were UTC.
DateForms formsOf(std::initializer_list<std::pair<const char*, const char*>> patterns) {
  DateForms forms;
  for (const auto& [pattern, language] : patterns) {
    UErrorCode status = U_ZERO_ERROR;
    auto& form = *forms.emplace_back(
        std::make_unique<icu::SimpleDateFormat>(icu::UnicodeString(pattern), icu::Locale(language), status));
    if (U_FAILURE(status)) throw JudgeError("cannot read dates: {}", u_errorName(status));
    form.setTimeZone(*icu::TimeZone::getGMT());
    form.setCalendarLenient(false);
  }
  return forms;
}

std::optional<UDate> readWhole(const DateForms& forms, const std::string& text) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  for (const auto& form : forms) {
    icu::ParsePosition position;
    const UDate value = form->parse(wide, position);
    if (position.getErrorIndex() < 0 && position.getIndex() == wide.length() && position.getIndex() > 0)
      return value;
  }
  return std::nullopt;
}

/// "01/03/2026" is left out, since it has two readings.
std::optional<UDate> readDate(const std::string& text) {
  static const DateForms forms = formsOf({{"yyyy-M-d", "en"},
                                          {"yyyy/M/d", "en"},
                                          {"EEEE d MMMM yyyy", "en"},
                                          {"EEEE MMMM d yyyy", "en"},
                                          {"d MMMM yyyy", "en"},
                                          {"MMMM d yyyy", "en"},
                                          {"EEEE d. MMMM yyyy", "de"},
                                          {"d. MMMM yyyy", "de"},
                                          {"d.M.yyyy", "de"}});
  const std::optional<UDate> date = readWhole(forms, joined(splitWords(replaced(text, ",", " ")), " "));
  return date >= kEarliestDate ? date : std::nullopt;
}

/// Only the names of places: to ICU, "BST" is Bangladesh.
std::string knownZone(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::StringEnumeration> zones(icu::TimeZone::createEnumeration(status));
  std::vector<std::string> names;
  while (const char* zone = U_SUCCESS(status) ? zones->next(nullptr, status) : nullptr) {
    const std::string known = zone;
    if (known.find('/') == std::string::npos && known != "UTC" && known != "GMT") continue;
    if (lowerAscii(known) == lowerAscii(replaced(name, " ", "_"))) return zone;
    names.push_back(known);
  }
  throw OperatorError("'{}' is not a time zone, such as Europe/Lisbon or UTC{}", name,
                      didYouMean(name, names));
}

}  // namespace

Moment now() {
  return {std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()), true};
}

std::string exactTime(std::int64_t seconds) {
  static const Clock utc;
  return utc.text({seconds}) + (seconds % 60 == 0 ? ":00Z" : "Z");
}

struct Clock::Rules {
  std::unique_ptr<const icu::TimeZone> zone;

  double offsetAt(UDate moment) const {
    std::int32_t standard = 0;
    std::int32_t summer = 0;
    UErrorCode status = U_ZERO_ERROR;
    zone->getOffset(moment, false, standard, summer, status);
    return standard + summer;
  }

  double offsetOfWallClock(UDate wall, Twice twice) const {
    std::int32_t standard = 0;
    std::int32_t summer = 0;
    UErrorCode status = U_ZERO_ERROR;
    const UTimeZoneLocalOption choice = twice == Twice::First ? UCAL_TZ_LOCAL_FORMER : UCAL_TZ_LOCAL_LATTER;
    dynamic_cast<const icu::BasicTimeZone&>(*zone).getOffsetFromLocal(wall, choice, choice, standard, summer,
                                                                      status);
    return standard + summer;
  }
};

Clock::Clock(const std::string& zone) : zone_(zone.empty() ? "" : knownZone(zone)) {
  auto rules = std::make_shared<Rules>();
  rules->zone.reset(icu::TimeZone::createTimeZone(zone_.empty() ? "UTC" : zone_.c_str()));
  rules_ = std::move(rules);
}

Moment Clock::read(const std::string& text, Twice twice) const {
  static const Pattern parts(R"(\A(.{6,60}?)[ ,t]+([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)(?:\.[0-9]+)? ?(.*)\z)");
  static const DateForms local =
      formsOf({{"H:mm", "en"}, {"H:mm:ss", "en"}, {"h:mma", "en"}, {"h:mm:ssa", "en"}});
  static const DateForms withOffset = formsOf({{"H:mmXXX", "en"}, {"H:mm:ssXXX", "en"}});
  const auto match = parts.find(foldedText(trimmed(text)));
  const std::string time = match ? match->groups[2] + replaced(match->groups[3], "utc", "z") : "";
  const std::optional<UDate> date = match ? readDate(match->groups[1]) : std::nullopt;
  if (const auto exact = readWhole(withOffset, time); date && exact)
    return {static_cast<std::int64_t>((*date + *exact) / kMillis), true};
  const std::optional<UDate> sinceMidnight = readWhole(local, time);
  if (!date || !sinceMidnight)
    throw OperatorError("cannot read '{}' as a date and a time; write it like 2026-03-01 23:59",
                        printableLine(shortened(text, 100)));
  const UDate wall = *date + *sinceMidnight;
  const UDate moment = wall - rules_->offsetOfWallClock(wall, twice);
  if (moment + rules_->offsetAt(moment) != wall)
    throw OperatorError("there is no '{}' in {}, whose clocks skip that hour", printableLine(text), zone_);
  return {static_cast<std::int64_t>(moment / kMillis)};
}

std::string Clock::text(Moment moment) const {
  static const DateForms forms = formsOf({{"yyyy-MM-dd HH:mm", "en"}, {"yyyy-MM-dd HH:mm:ss", "en"}});
  const UDate exact = static_cast<double>(moment.seconds) * kMillis;
  icu::UnicodeString wide;
  std::string written;
  return forms[moment.seconds % 60 == 0 ? 0 : 1]
      ->format(exact + rules_->offsetAt(exact), wide)
      .toUTF8String(written);
}

}  // namespace judge::course
