#include "engine/topology/yaml_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/topology/substitution.h"

namespace storm {
namespace {

constexpr size_t kLineWidth = 110;

bool needs_escape(char32_t c) {
  return c < ' ' || (c >= 0x7F && c <= 0xA0) || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE ||
         c == 0xFFFF;
}

std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == '\n') {
      out += "\\n";
    } else if (needs_escape(c)) {
      out += fmt::format("\\u{:04X}", static_cast<uint32_t>(c));
    } else {
      if (c == '"' || c == '\\') out += '\\';
      append_code_point(out, c);
    }
  }
  return out + '"';
}

/// Numbers, flags and simple names, which mean the same wherever they stand.
bool can_be_plain(std::string_view text) {
  return !text.empty() && text != "-" && !text.starts_with("---") && !text.starts_with("...") &&
         ascii_lower(text) != "null" && has_only_letters_digits_and("_-+./", text);
}

/// Whether text that stood without quotes can do so again, outside brackets.
bool can_stay_unquoted(std::string_view text) {
  if (text.ends_with(':') || text.starts_with("---") || text.starts_with("...")) return false;
  while (!text.empty()) {
    if (needs_escape(take_code_point(text))) return false;
  }
  return true;
}

/// Whole lines, such as a script's, that a `|` block gives back unchanged.
bool can_be_block(std::string_view text) {
  if (!text.ends_with('\n') || text.ends_with("\n\n") || is_space(text.front())) return false;
  while (!text.empty()) {
    if (const char32_t c = take_code_point(text); c != '\n' && needs_escape(c)) return false;
  }
  return true;
}

class YamlWriter {
 public:
  explicit YamlWriter(Placeholders placeholders) : keeps_placeholders_(placeholders == Placeholders::Kept) {}

  std::string write(const Node& document) {
    if (document.items.empty()) return on_one_line(document) + "\n";
    write_entries(document, 0, false);
    return std::move(out_);
  }

 private:
  std::string text_of(const Node& node) const {
    return keeps_placeholders_ && node.unresolved ? *node.unresolved : escape_placeholders(node.text);
  }

  /// Quotes would make text of a placeholder that stands for a number.
  bool is_bare_placeholder(const Node& node) const {
    return keeps_placeholders_ && node.unresolved && !node.quoted && can_stay_unquoted(*node.unresolved);
  }

  bool can_be_in_brackets(const Node& node) const {
    const auto can = [&](const Node& part) { return can_be_in_brackets(part); };
    return !is_bare_placeholder(node) && !can_be_block(text_of(node)) &&
           std::ranges::all_of(node.items, can) &&
           std::ranges::none_of(node.keys, [&](const Node& key) { return is_bare_placeholder(key); });
  }

  std::string on_one_line(const Node& node) const {
    if (node.is_null()) return "null";
    if (node.is_scalar()) {
      const std::string text = text_of(node);
      return is_bare_placeholder(node) || (!node.quoted && can_be_plain(text)) ? text : in_quotes(text);
    }
    std::vector<std::string> items;
    items.reserve(node.items.size());
    for (size_t i = 0; i < node.items.size(); ++i)
      items.push_back((node.is_map() ? on_one_line(node.keys[i]) + ": " : "") + on_one_line(node.items[i]));
    return node.is_map() ? "{" + join(items) + "}" : "[" + join(items) + "]";
  }

  /// Goes on from a key's colon or an item's dash.
  void write_value(const Node& node, size_t indent, bool is_item) {
    if (const std::string text = text_of(node); can_be_block(text)) {
      out_ += " |\n";
      for (const char c : text) {
        if (out_.back() == '\n' && c != '\n') out_.append(indent, ' ');
        out_ += c;
      }
      return;
    }
    const std::string line = on_one_line(node);
    const bool is_section = indent == 2;
    const size_t column = out_.size() - (out_.rfind('\n') + 1);
    if (node.items.empty() ||
        (!is_section && column + line.size() < kLineWidth && can_be_in_brackets(node))) {
      out_ += " " + line + "\n";
      return;
    }
    out_ += is_item ? ' ' : '\n';
    write_entries(node, indent, is_item);
  }

  /// With its colon. YAML looks only 1024 characters ahead for that, so a longer key is announced.
  std::string written_key(const Node& key, size_t indent) const {
    constexpr size_t kLongestUnannounced = 1000;
    const std::string text = on_one_line(key);
    return text.size() <= kLongestUnannounced ? text + ":" : fmt::format("? {}\n{:{}}:", text, "", indent);
  }

  void write_entries(const Node& node, size_t indent, bool line_begun) {
    for (size_t i = 0; i < node.items.size(); ++i) {
      if (i > 0 || !line_begun) out_.append(indent, ' ');
      out_ += node.is_map() ? written_key(node.keys[i], indent) : "-";
      write_value(node.items[i], indent + 2, node.is_list());
    }
  }

  bool keeps_placeholders_;
  std::string out_;
};

}  // namespace

std::string write_yaml(const Node& document, Placeholders placeholders) {
  return YamlWriter(placeholders).write(document);
}

}  // namespace storm
