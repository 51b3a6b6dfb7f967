#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>

namespace storm {

/// What later components ask of one whose stream is open. Only planning changes it, but for the header.
struct Demand {
  /// JSON's names may be paths, and CSV's are in any letter case.
  enum class Records : uint8_t { Json, Logfmt, Csv };

  Records records = Records::Json;
  /// The fields to decode.
  std::set<std::string> names;
  /// Names that a join has taken for those of another input, by its prefix. No record may have one.
  std::set<std::string> taken;
  /// Some component needs all of each record.
  bool whole = false;
  /// None does, so the stream has the decoded fields alone.
  bool closed = false;

  /// The first header that this process has read, packed. It names the columns where there is no row to, as
  /// in an empty result. Any thread may call these.
  void offer_header(const std::string& packed) {
    const std::scoped_lock lock(mutex_);
    if (header_.empty()) header_ = packed;
  }
  std::string header() const {
    const std::scoped_lock lock(mutex_);
    return header_;
  }

 private:
  mutable std::mutex mutex_;
  std::string header_;
};

}  // namespace storm
