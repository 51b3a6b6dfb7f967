#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/runtime/output/sink_writer.h"

namespace storm {

/// Gathers text by file, and opens each only to add that. A file is replaced when the first text is written.
class FileSet final : public FileSinks {
 public:
  struct Terms {
    std::string folder;
    std::string pattern;
    std::string component;
    /// Nothing is written.
    bool is_spared = false;
    /// A file keeps the lines that an earlier process has finished.
    bool keeps_lines = false;
    /// Throws if the run reads the open file, or writes it as another output. `existed`: before it was
    /// opened.
    std::function<void(int fd, const std::string& path, bool existed)> claim;
  };

  explicit FileSet(Terms terms);
  ~FileSet() override;

  Sink& file(const std::string& name) override;
  void write_out() override;
  void save(ByteWriter& state) override;
  void restore(ByteReader& state) override;

 private:
  class File;

  std::string path_of(const File& file) const;
  void take(File& file, std::string_view text);
  void write_held();
  void append(File& file);
  void sync();

  Terms terms_;
  Compression compression_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<File>> files_;
  std::vector<File*> holding_;
  size_t held_bytes_ = 0;
  std::vector<File*> unsynced_;
};

}  // namespace storm
