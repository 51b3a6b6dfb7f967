#include "operators/kit/windows/calendar.h"

#include <cctz/civil_time.h>
#include <fmt/core.h>

#include <algorithm>

namespace storm {
namespace {

constexpr int64_t kHour = 3'600'000;
constexpr int64_t kFirstMonday = 4 * Extent::kDay;

/// Multiples of an extent on the clock of a zone.
class Grid {
 public:
  Grid(const Zone& zone, Extent extent) : zone_(zone), extent_(extent) {}

  /// Lines that are at most an hour apart come again when the clock is set back, and setting it is one too.
  /// Any other counts only the first time.
  bool is_fine() const { return extent_.milliseconds <= kHour; }

  int64_t last_line(int64_t time) const {
    const int64_t offset = zone_.offset_at(time);
    const int64_t local = round_local(time + offset);
    if (!is_fine()) return zone_.first_reaches(latest_local(local, time));
    return zone_.offset_at(local - offset) == offset ? local - offset : change_between(local - offset, time);
  }

  int64_t next_line(int64_t time) const {
    const int64_t offset = zone_.offset_at(time);
    const int64_t local = round_local(time + offset);
    if (!is_fine()) return zone_.first_reaches(shift(latest_local(local, time), extent_, 1));
    const int64_t line = local + extent_.milliseconds - offset;
    return zone_.offset_at(line) == offset ? line : change_between(time, line);
  }

  /// The line that the clock shows so long before this one.
  int64_t line_before(int64_t line, Extent length) const {
    // Within a repeated hour, the clock has been further already.
    const int64_t hour_ago = line - kHour;
    const int64_t offset = zone_.offset_at(line);
    int64_t local = line + offset;
    if (zone_.offset_at(hour_ago) > offset && zone_.first_reaches(local) < line)
      local = change_between(hour_ago, line) + zone_.offset_at(hour_ago);
    return last_line(zone_.first_reaches(shift(round_local(local), length, -1)));
  }

 private:
  static cctz::civil_month month_of(int64_t local) {
    return cctz::civil_month(cctz::civil_day(1970) + round_down(local, Extent::kDay) / Extent::kDay);
  }
  static int64_t start_of(cctz::civil_month month) {
    return (cctz::civil_day(month) - cctz::civil_day(1970)) * Extent::kDay;
  }

  static int64_t shift(int64_t local, Extent extent, int times) {
    if (extent.unit != Extent::Unit::Months) return local + times * extent.milliseconds;
    return start_of(month_of(local) + times * extent.milliseconds / Extent::kMonth);
  }

  int64_t round_local(int64_t local) const {
    if (extent_.unit == Extent::Unit::Fixed) return round_down(local, extent_.milliseconds);
    if (extent_.unit == Extent::Unit::Weeks)
      return round_down(local - kFirstMonday, extent_.milliseconds) + kFirstMonday;
    const cctz::civil_month first(0);
    return start_of(first + round_down(month_of(local) - first, extent_.milliseconds / Extent::kMonth));
  }

  /// The last line from `local` on that the clock has reached by this time.
  int64_t latest_local(int64_t local, int64_t time) const {
    while (zone_.first_reaches(shift(local, extent_, 1)) <= time) local = shift(local, extent_, 1);
    return local;
  }

  /// The first time with the offset of `after`.
  int64_t change_between(int64_t before, int64_t after) const {
    const int64_t offset = zone_.offset_at(after);
    while (after - before > 1) {
      const int64_t middle = before + (after - before) / 2;
      (zone_.offset_at(middle) == offset ? after : before) = middle;
    }
    return after;
  }

  const Zone& zone_;
  Extent extent_;
};

class ZoneCalendar final : public Calendar {
 public:
  ZoneCalendar(Zone zone, Extent pane, Extent length, bool steps)
      : zone_(std::move(zone)), pane_(pane), length_(length), steps_(steps) {}

  int64_t pane_start(int64_t at) const override { return panes().last_line(at); }
  int64_t pane_end(int64_t at) const override { return panes().next_line(at); }

  int64_t start_of(int64_t end) const override {
    if (steps_) return Grid(zone_, length_).last_line(end - 1);
    const int64_t last_pane = pane_start(end - 1);
    if (length_.milliseconds == pane_.milliseconds) return last_pane;
    // Two hours are two hours, but a day is from a time of day to the same.
    if (panes().is_fine() && length_.milliseconds < Extent::kDay)
      return pane_start(end - length_.milliseconds);
    return std::min(last_pane, panes().line_before(end, length_));
  }

  std::string describe() const override {
    const auto unit = [](Extent extent) {
      return extent.unit == Extent::Unit::Fixed   ? ""
             : extent.unit == Extent::Unit::Weeks ? " in weeks"
                                                  : " in months";
    };
    return fmt::format("zone: {}{}", zone_.name(), unit(steps_ ? length_ : pane_));
  }

 private:
  Grid panes() const { return {zone_, pane_}; }

  Zone zone_;
  Extent pane_;
  Extent length_;
  bool steps_;
};

}  // namespace

std::shared_ptr<const Calendar> make_calendar(Zone zone, Extent pane, Extent length, bool steps) {
  return std::make_shared<ZoneCalendar>(std::move(zone), pane, length, steps);
}

}  // namespace storm
