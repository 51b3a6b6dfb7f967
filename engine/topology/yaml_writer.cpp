#include "engine/topology/yaml_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/data/text.h"

namespace storm {
namespace {

constexpr size_t kLineWidth = 110;

std::string without_placeholders(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) text.insert(at, "$");
  return text;
}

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

/// Whole lines, such as a script's, that a `|` block gives back unchanged.
bool can_be_block(const Node& node) {
  std::string_view text = node.text;
  if (!text.ends_with('\n') || text.ends_with("\n\n") || is_space(text.front())) return false;
  while (!text.empty()) {
    if (const char32_t c = take_code_point(text); c != '\n' && needs_escape(c)) return false;
  }
  return true;
}

bool holds_block(const Node& node) {
  return can_be_block(node) || std::ranges::any_of(node.items, holds_block);
}

std::string on_one_line(const Node& node) {
  if (node.is_null()) return "null";
  if (node.is_scalar())
    return !node.quoted && can_be_plain(node.text) ? node.text : in_quotes(without_placeholders(node.text));
  std::vector<std::string> items;
  items.reserve(node.items.size());
  for (size_t i = 0; i < node.items.size(); ++i)
    items.push_back((node.is_map() ? on_one_line(node.keys[i]) + ": " : "") + on_one_line(node.items[i]));
  return node.is_map() ? "{" + join(items) + "}" : "[" + join(items) + "]";
}

void write_entries(const Node& node, size_t indent, bool line_begun, std::string& out);

/// Goes on from a key's colon or an item's dash.
void write_value(const Node& node, size_t indent, bool is_item, std::string& out) {
  if (can_be_block(node)) {
    out += " |\n";
    for (const char c : without_placeholders(node.text)) {
      if (out.back() == '\n' && c != '\n') out.append(indent, ' ');
      out += c;
    }
    return;
  }
  const std::string line = on_one_line(node);
  const bool is_section = indent == 2;
  const size_t column = out.size() - (out.rfind('\n') + 1);
  if (node.items.empty() || (!is_section && !holds_block(node) && column + line.size() < kLineWidth)) {
    out += " " + line + "\n";
    return;
  }
  out += is_item ? ' ' : '\n';
  write_entries(node, indent, is_item, out);
}

/// With its colon. YAML looks only 1024 characters ahead for that, so a longer key is announced.
std::string written_key(const Node& key, size_t indent) {
  constexpr size_t kLongestUnannounced = 1000;
  const std::string text = on_one_line(key);
  return text.size() <= kLongestUnannounced ? text + ":" : fmt::format("? {}\n{:{}}:", text, "", indent);
}

void write_entries(const Node& node, size_t indent, bool line_begun, std::string& out) {
  for (size_t i = 0; i < node.items.size(); ++i) {
    if (i > 0 || !line_begun) out.append(indent, ' ');
    out += node.is_map() ? written_key(node.keys[i], indent) : "-";
    write_value(node.items[i], indent + 2, node.is_list(), out);
  }
}

}  // namespace

std::string write_yaml(const Node& document) {
  if (document.items.empty()) return on_one_line(document) + "\n";
  std::string out;
  write_entries(document, 0, false, out);
  return out;
}

}  // namespace storm
