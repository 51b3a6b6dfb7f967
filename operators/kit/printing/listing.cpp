#include "operators/kit/printing/listing.h"

namespace storm {

bool Listing::add(size_t layout, std::string lines) {
  constexpr size_t kMostHeldBytes = kMiB;
  const std::scoped_lock lock(mutex_);
  if (current_ != layout) {
    write_held();
    if (current_ && format_ == Format::Table) sink_.write("\n");
    held_header_ = layouts_[layout].header();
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

void Listing::finish() {
  const std::scoped_lock lock(mutex_);
  if (!current_) held_header_ = layouts_[current_.emplace(0)].header();
  write_held();
}

void Listing::save(ByteWriter& state) {
  const std::scoped_lock lock(mutex_);
  state.put_count(current_ ? *current_ + 1 : 0);
}

void Listing::restore(ByteReader& state) {
  const std::scoped_lock lock(mutex_);
  const size_t saved = state.count();
  if (!sink_.continues()) return;
  ByteReader::require(saved <= layouts_.size());
  if (saved > 0) current_ = saved - 1;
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
