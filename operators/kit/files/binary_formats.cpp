#include "operators/kit/files/binary_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/shell_word.h"
#include "engine/base/text.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

constexpr std::string_view kZipMagic = "PK\x03\x04";
constexpr BinaryFormat kWorkbook{"a workbook", "ssconvert -T Gnumeric_stf:stf_csv {} fd://1",
                                 "a sheet as CSV"};

struct Signature {
  std::string_view magic;
  BinaryFormat format;
};

// Where a magic number is a word, the bytes behind it keep a text that begins with that word from fitting.
constexpr std::array<Signature, 8> kSignatures = {{
    {"PAR1\x15", {"a Parquet file", "duckdb -csv -nullvalue '' -c {}", "it as CSV", true}},
    {"Obj\x01", {"an Avro file", "avro cat {}", "it as JSON lines"}},
    {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", kWorkbook},
    {kZipMagic, {"a zip archive", "unzip -p {}", "its files"}},
    {"\x1F\x8B", {"compressed data (gzip)", "gzip -dc < {}", "its text"}},
    {"\x28\xB5\x2F\xFD", {"compressed data (zstd)", "zstd -dc --long=31 < {}", "its text"}},
    {"\xFD\x37zXZ", {"compressed data (xz)", "xz -dc < {}", "its text"}},
    {"BZh91AY&SY", {"compressed data (bzip2)", "bzip2 -dc < {}", "its text"}},
}};

/// By the names of the first members, which are not compressed.
bool is_workbook(std::string_view zip) {
  constexpr std::array kNames = {"[Content_Types].xml", "xl/", "_rels/.rels", "docProps/",
                                 "opendocument.spreadsheet"};
  return std::ranges::any_of(kNames,
                             [&](const char* name) { return zip.find(name) != std::string_view::npos; });
}

std::string sql_text(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

class TextOnly final : public ByteStream {
 public:
  TextOnly(std::unique_ptr<ByteStream> source, FilePart part)
      : source_(std::move(source)), part_(std::move(part)) {}

  // No magic number has a line end, so the bytes that pass before one is whole make no row.
  std::optional<size_t> read(std::span<char> room) override {
    while (true) {
      const std::optional<size_t> count = source_->read(room);
      if (!count || head_.size() == BinaryFormat::kTellingBytes) return count;
      head_.append(room.data(), std::min(*count, BinaryFormat::kTellingBytes - head_.size()));
      const std::optional<BinaryFormat> format = BinaryFormat::of(head_);
      if (!format) return count;
      if (!head_.starts_with(kZipMagic) || count == 0 || head_.size() == BinaryFormat::kTellingBytes)
        refuse(*format);
    }
  }

  int fd() const override { return source_->fd(); }
  void skip(uint64_t bytes) override { source_->skip(bytes); }

 private:
  [[noreturn]] void refuse(const BinaryFormat& format) const {
    const bool is_stored = !part_.is_stdin() && !is_compressed(part_.path);
    cannot_read(part_.name(), fmt::format("it {} {}, not text; {}", is_stored ? "is" : "holds", format.name,
                                          format.remedy_for(is_stored ? part_.path : "FILE")));
  }

  std::unique_ptr<ByteStream> source_;
  FilePart part_;
  std::string head_;
};

}  // namespace

std::optional<BinaryFormat> BinaryFormat::of(std::string_view first_bytes) {
  if (first_bytes.starts_with(kZipMagic) && is_workbook(first_bytes.substr(0, kTellingBytes)))
    return kWorkbook;
  for (const auto& [magic, format] : kSignatures) {
    if (first_bytes.starts_with(magic)) return format;
  }
  return std::nullopt;
}

std::string BinaryFormat::command_for(std::string_view path) const {
  const std::string file = (path.starts_with('-') ? "./" : "") + std::string(path);
  if (!in_sql) return fmt::format(fmt::runtime(command), shell_word(file));
  const std::string query = fmt::format("FROM read_parquet({})", sql_text(file));
  const bool is_inert = query.find_first_of("\"\\$`!") == std::string::npos;
  return fmt::format(fmt::runtime(command), is_inert ? '"' + query + '"' : shell_word(query));
}

std::string BinaryFormat::remedy_for(std::string_view path) const {
  return printable(
      fmt::format("give storm-run the output of `{}`, which prints {}", command_for(path), prints));
}

std::unique_ptr<ByteStream> refusing_binary(std::unique_ptr<ByteStream> stream, FilePart part) {
  return std::make_unique<TextOnly>(std::move(stream), std::move(part));
}

void refuse_binary_file(const std::string& path) {
  std::array<char, BinaryFormat::kTellingBytes> room{};
  refusing_binary(open_file({path}, nullptr), {path})->read(room);
}

}  // namespace storm
