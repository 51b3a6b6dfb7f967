#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace storm {

/// A file that was read, or a command-line argument, kept to show its lines in messages.
struct SourceText {
  std::string name;
  std::string text;
};

struct Place {
  std::shared_ptr<const SourceText> source;
  /// In bytes from the start of the source.
  size_t offset = 0;

  /// From 1.
  size_t line() const;
};

enum class Severity : uint8_t { Note, Warning, Error };

struct Diagnostic {
  Severity severity;
  Place place;
  std::string message;
  /// The way out; shown under the source line.
  std::string hint;
};

/// Collects every mistake, so that one pass reports them all.
class Diagnostics {
 public:
  void error(const Place& place, std::string message, std::string hint = {});
  void warn(const Place& place, std::string message, std::string hint = {});
  void note(const Place& place, std::string message);

  size_t count(Severity severity) const;
  bool has_errors() const { return errors_ > 0; }
  const std::vector<Diagnostic>& all() const { return all_; }

  /// Each as `file:line:column: message` over its source line, in the order of their places.
  std::string render() const;

 private:
  std::vector<Diagnostic> all_;
  size_t errors_ = 0;
};

/// `did you mean "x"?` if one of the known names is near, else a list of them.
std::string suggest(std::string_view unknown, std::span<const std::string> known);

}  // namespace storm
