#include "operators/kit/printing/listing.h"

namespace storm {

bool Listing::add(size_t layout, const RowFormat& format, std::string lines) {
  constexpr size_t kMostHeldBytes = kMiB;
  const std::scoped_lock lock(mutex_);
  if (current_ != layout) {
    write_held();
    if (current_ && format_ == Format::Table) sink_.write("\n");
    held_header_ = format.header();
    current_ = layout;
  }
  if (held_lines_.empty()) {
    held_lines_ = std::move(lines);
  } else {
    held_lines_ += lines;
  }
  if (format_ == Format::Table && held_lines_.size() < kMostHeldBytes) return true;
  write_held();
  return false;
}

void Listing::flush() {
  const std::scoped_lock lock(mutex_);
  write_held();
}

void Listing::finish(std::string header) {
  const std::scoped_lock lock(mutex_);
  if (!current_ && !header.empty()) {
    current_ = 0;
    held_header_ = std::move(header);
  }
  write_held();
}

size_t Listing::save() {
  const std::scoped_lock lock(mutex_);
  return current_ ? *current_ + 1 : 0;
}

void Listing::restore(size_t saved) {
  const std::scoped_lock lock(mutex_);
  if (sink_.continues() && saved > 0) current_ = saved - 1;
}

void Listing::write_held() {
  std::string header = std::exchange(held_header_, {});
  std::string lines = std::exchange(held_lines_, {});
  if (lines.empty()) {
    sink_.write_heading(format_ == Format::Table ? table_.align(header, lines) : std::move(header));
  } else if (format_ == Format::Table) {
    sink_.write(table_.align(header, lines));
  } else {
    sink_.write(header.empty() ? std::move(lines) : header + lines);
  }
}

}  // namespace storm
