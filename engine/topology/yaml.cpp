#include "engine/topology/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <set>
#include <sstream>

#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/text.h"
#include "engine/base/units.h"

namespace storm {
namespace {

constexpr size_t kMostFileBytes = 8 * kMiB;
constexpr size_t kMostNodes = 1'000'000;
constexpr size_t kMostTextBytes = 64 * kMiB;

/// A mistake after which the rest of the document means nothing.
struct Malformed : std::runtime_error {
  Malformed(Place where, const std::string& message) : std::runtime_error(message), place(std::move(where)) {}
  Place place;
};

struct PastLimit : Malformed {
  using Malformed::Malformed;
};

/// Builds Nodes from the parser's events, within budgets, since yaml-cpp's own tree has none.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Place start, YamlSize& size, Diagnostics& diagnostics)
      : start_(std::move(start)), size_(size), diagnostics_(diagnostics) {
    root_.place = start_;
  }

  /// Of the text from its start up to this offset.
  Node build(size_t end) {
    std::istringstream stream(start_.source->text.substr(start_.offset, end - start_.offset));
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(*this)) {
    }
    return std::move(root_);
  }

  Place place_of(const YAML::Mark& mark) const {
    return {start_.source, start_.offset + static_cast<size_t>(std::max(mark.pos, 0))};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (documents_++ > 0)
      throw Malformed(place_of(mark), "expected the end of the file: it holds one YAML document");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The parser puts a missing value at whatever follows it, so its key is the better place.
    const bool has_key = !open_.empty() && open_.back().awaits_value();
    add(Node::empty(Node::Shape::Null, has_key ? open_.back().node.keys.back().place : place_of(mark)),
        anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Node node = Node::scalar(text, place_of(mark));
    node.quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    if (!node.quoted) check_tag(tag, node.place);
    if (!node.quoted && (text.starts_with("“") || text.starts_with("‘"))) {
      diagnostics_.warn(node.place, "these typographic quotes are part of the text",
                        "YAML's quotes are \" and '");
    }
    std::string_view written = start_.source->text;
    written.remove_prefix(std::min(node.place.offset, written.size()));
    if (anchor != YAML::NullAnchor)
      written = trim(written.substr(std::min(written.find(' '), written.size())));
    // yaml-cpp lets an open quote run to the end of the file.
    if ((written.starts_with('"') || written.starts_with('\'')) && !quoted_scalar_size(written)) {
      throw Malformed(node.place, "this quote is never closed");
    }
    // yaml-cpp writes the escapes \N and \_ as lone bytes.
    if (!is_utf8(text)) throw Malformed(node.place, "this text has an escape that is not supported; use \\u");
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw Malformed(place_of(mark), "this alias is inside the anchor that it names");
    charge_tree(found->second, place_of(mark), open_.size());
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    begin(Node::Shape::List, place_of(mark), tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    begin(Node::Shape::Map, place_of(mark), tag, anchor);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    bool awaits_value() const { return node.keys.size() > node.items.size(); }
  };

  void check_tag(const std::string& tag, const Place& place) {
    if (tag != "?" && tag != "!")
      diagnostics_.error(place, fmt::format("the YAML tag {} means nothing here", tag));
  }

  void charge(const Node& node, const Place& place, size_t depth) {
    ++size_.values;
    size_.text_bytes += node.text.size();
    if (size_.is_past_limit()) {
      throw PastLimit(place, fmt::format("with its aliases expanded, the document passes the limit of {} "
                                         "values or {} of text",
                                         kMostNodes, format_size(kMostTextBytes)));
    }
    if (depth > kMostYamlDepth)
      throw PastLimit(place, fmt::format("nested deeper than the limit of {}", kMostYamlDepth));
  }

  void charge_tree(const Node& node, const Place& place, size_t depth) {
    charge(node, place, depth);
    for (const Node& key : node.keys) charge(key, place, depth + 1);
    for (const Node& item : node.items) charge_tree(item, place, depth + 1);
  }

  void begin(Node::Shape shape, const Place& place, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(tag, place);
    open_.push_back({Node::empty(shape, place), anchor});
    charge(open_.back().node, place, open_.size());
  }

  void end() {
    Open done = std::move(open_.back());
    open_.pop_back();
    add(done.node.is_map() ? resolve_keys(std::move(done.node)) : std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (!node.is_list() && !node.is_map()) charge(node, node.place, 0);
    if (anchor != YAML::NullAnchor) {
      charge_tree(node, node.place, 0);
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (Open& parent = open_.back(); parent.node.is_map() && !parent.awaits_value()) {
      parent.node.keys.push_back(std::move(node));
    } else {
      parent.node.items.push_back(std::move(node));
    }
  }

  /// The map without its faulty keys, and with `<<` replaced by the entries that it does not have itself.
  Node resolve_keys(Node written) {
    Node map = Node::empty(Node::Shape::Map, written.place);
    std::set<std::string> seen;
    std::span<const Node> merged;
    for (size_t i = 0; i < written.keys.size(); ++i) {
      Node& key = written.keys[i];
      if (!key.is_scalar()) {
        diagnostics_.error(key.place, "a key must be text", "put it in quotes, or remove a stray comma");
      } else if (!seen.insert(key.text).second) {
        diagnostics_.error(key.place, fmt::format("the key {} is repeated", quote(key.text)));
      } else if (key.text == "<<" && !key.quoted) {
        merged = written.items[i].one_or_many();
      } else {
        map.keys.push_back(std::move(key));
        map.items.push_back(std::move(written.items[i]));
      }
    }
    for (const Node& other : merged) {
      if (!other.is_map()) diagnostics_.error(other.place, "<< takes a map or a list of maps");
      for (size_t i = 0; i < other.keys.size(); ++i) {
        if (!seen.insert(other.keys[i].text).second) continue;
        map.keys.push_back(other.keys[i]);
        map.items.push_back(other.items[i]);
      }
    }
    return map;
  }

  Place start_;
  YamlSize& size_;
  Diagnostics& diagnostics_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  size_t documents_ = 0;
};

/// Refuses what yaml-cpp would misread or take long over: other encodings, and runs of open brackets.
void check_characters(const Place& start) {
  const std::string_view all = start.source->text;
  size_t brackets = 0;
  for (std::string_view rest = all.substr(start.offset); !rest.empty();) {
    const std::string_view before = rest;
    const char32_t c = take_code_point(rest);
    const bool stray = c == kReplacementCharacter && before.size() - rest.size() == 1;
    brackets = c == '[' || c == '{' ? brackets + 1 : 0;
    if (!stray && c != 0 && brackets <= kMostYamlDepth * kMostYamlDepth) continue;
    throw Malformed({start.source, all.size() - before.size()},
                    brackets > 0 ? fmt::format("nested deeper than the limit of {}", kMostYamlDepth)
                                 : "this is not UTF-8 text; save the file in the encoding UTF-8");
  }
}

/// yaml-cpp takes in all that is between brackets before it tells of any of it, at some hundred bytes a
/// value. So where the text looks as if it has passed the limit, the part up to there is tried by itself.
void check_beginnings(const Place& start, YamlSize& size) {
  const std::string_view text = start.source->text;
  size_t values = 0;
  for (size_t end = start.offset, most = kMostNodes + kMostNodes / 16; end < text.size(); ++end) {
    const char c = text[end];
    if ((c != ',' && c != ':' && c != '[' && c != '{') || ++values <= most) continue;
    most *= 2;
    YamlSize counted = size;
    Diagnostics ignored;
    try {
      TreeBuilder(start, counted, ignored).build(end);
    } catch (const PastLimit&) {
      size = counted;
      throw;
    } catch (const std::runtime_error&) {
      // The cut may be to blame for any other mistake.
      continue;
    }
  }
}

std::string hint_at(const Place& place) {
  const std::string_view text = place.source->text;
  const std::string_view line = text.substr(text.substr(0, place.offset).rfind('\n') + 1);
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos)
    return "YAML is indented with spaces, never tabs";
  if (line.starts_with("```")) return "remove the Markdown fence around the YAML";
  // The parser takes it for a letter, and may stumble only some lines later.
  const size_t space = text.rfind("\u00A0", text.find('\n', place.offset));
  if (space == std::string_view::npos) return "";
  return fmt::format("line {} has a no-break space (U+00A0), which is no space to YAML",
                     Place{place.source, space}.line());
}

/// To YAML a CR alone ends a line, but not to yaml-cpp.
void replace_lone_returns(std::string& text) {
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

}  // namespace

bool YamlSize::is_past_limit() const {
  return bytes > kMostFileBytes || values > kMostNodes || text_bytes > kMostTextBytes;
}

std::optional<Node> parse_yaml(const std::shared_ptr<const SourceText>& source, Diagnostics& diagnostics,
                               YamlSize& size, size_t start) {
  size.bytes += source->text.size();
  if (size.bytes > kMostFileBytes) {
    diagnostics.error({}, fmt::format("with {}, the topology is larger than the limit of {}", source->name,
                                      format_size(kMostFileBytes)));
    return std::nullopt;
  }
  TreeBuilder builder({source, start}, size, diagnostics);
  try {
    check_characters({source, start});
    check_beginnings({source, start}, size);
    return builder.build(source->text.size());
  } catch (const Malformed& error) {
    diagnostics.error(error.place, error.what(), hint_at(error.place));
  } catch (const YAML::Exception& error) {
    const Place place = builder.place_of(error.mark);
    diagnostics.error(place, "not valid YAML: " + error.msg, hint_at(place));
  }
  return std::nullopt;
}

std::optional<Node> parse_yaml(const std::shared_ptr<const SourceText>& source, Diagnostics& diagnostics,
                               size_t start) {
  YamlSize size;
  return parse_yaml(source, diagnostics, size, start);
}

std::optional<SourceText> load_source(const std::string& path, Diagnostics& diagnostics) {
  std::string text;
  try {
    text = read_file(path, kMostFileBytes);
  } catch (const RunError& error) {
    diagnostics.error({}, error.what());
    return std::nullopt;
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  replace_lone_returns(text);
  return SourceText{path, std::move(text)};
}

std::optional<Node> load_yaml(const std::string& path, Diagnostics& diagnostics) {
  std::optional<SourceText> source = load_source(path, diagnostics);
  return source ? parse_yaml(std::make_shared<SourceText>(std::move(*source)), diagnostics) : std::nullopt;
}

}  // namespace storm
