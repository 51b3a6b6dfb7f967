#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operators/kit/printing/listing.h"
#include "operators/kit/printing/printer_config.h"

namespace storm {

/// Where the tasks of one printer write, and in what formats. Any thread may call it.
class PrinterOutput {
 public:
  PrinterOutput(const PrinterConfig& config, Context& context);

  Format format_of(size_t layout) const { return formats_[layout]; }
  /// Null for whole records, until `settle_columns`.
  const RowFormat* row_format(size_t layout);
  /// The first call for a layout decides.
  const RowFormat& settle_columns(size_t layout, std::vector<PrintedField> columns);

  /// The only one has the empty name.
  Listing& listing(const std::string& name);
  /// As Listing::add. True if `flush` should follow in a while.
  bool add(Listing& listing, size_t layout, const RowFormat& format, std::string lines);
  Coroutine room() { return files_ ? Coroutine() : only_->room(); }
  void flush();
  void finish();

  /// Which header it wrote last. Every task of a printer that does not sort saves that.
  void save_header(ByteWriter& state);
  void restore_header(ByteReader& state);
  /// The columns of whole records and how far its files are, which one task saves last.
  void save(ByteWriter& state);
  void restore(ByteReader& state);

 private:
  const PrinterConfig& config_;
  std::unique_ptr<FileSinks> files_;
  std::optional<Listing> only_;
  /// By layout.
  std::vector<Format> formats_;
  std::mutex mutex_;
  std::vector<std::optional<RowFormat>> row_formats_;
  std::map<std::string, Listing> by_name_;
  /// Those of them that hold lines back.
  std::set<Listing*> holding_;
};

}  // namespace storm
