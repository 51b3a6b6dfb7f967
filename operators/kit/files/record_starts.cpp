#include "operators/kit/files/record_starts.h"

#include <re2/re2.h>

#include "engine/base/text.h"

namespace storm {

RecordStarts::RecordStarts(const std::string& pattern)
    : pattern_(std::make_shared<const RE2>(pattern, RE2::Quiet)) {}

std::string RecordStarts::mistake() const {
  return printable(repair_utf8(pattern_->error()));
}

bool RecordStarts::begins_record(std::string_view line) const {
  line = without_byte_order_mark(line);
  return RE2::PartialMatch({line.data(), line.size()}, *pattern_);
}

}  // namespace storm
