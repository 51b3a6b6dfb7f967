#include "operators/kit/formats/log_directive.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "engine/base/text.h"
#include "operators/kit/formats/log_escapes.h"

namespace storm {
namespace {

bool in_variable(char c) {
  return is_letter_or_digit(c) || c == '_';
}

/// The strings of a directive that has been copied whole, joined.
std::string strings_of(std::string_view directive) {
  std::string joined;
  for (size_t at = 0; (at = directive.find_first_of("'\"")) != std::string_view::npos;) {
    const char opener = directive[at];
    directive.remove_prefix(at + 1);
    const size_t end =
        std::min(opener == '"' ? find_closing_quote(directive) : directive.find(opener), directive.size());
    joined += directive.substr(0, end);
    directive.remove_prefix(std::min(end + 1, directive.size()));
  }
  return joined;
}

std::string as_variable_name(std::string_view header) {
  std::string name = ascii_lower(header);
  std::ranges::replace_if(name, std::not_fn(in_variable), '_');
  return name;
}

std::string apache_name(char letter, std::string_view argument) {
  static const std::map<char, std::string> kPlain = {{'a', "client_addr"},
                                                     {'A', "server_addr"},
                                                     {'b', "body_bytes_sent"},
                                                     {'B', "body_bytes_sent"},
                                                     {'D', "request_time_us"},
                                                     {'f', "request_filename"},
                                                     {'h', "remote_addr"},
                                                     {'H', "server_protocol"},
                                                     {'I', "request_length"},
                                                     {'k', "connection_requests"},
                                                     {'l', "remote_logname"},
                                                     {'L', "request_id"},
                                                     {'m', "request_method"},
                                                     {'O', "bytes_sent"},
                                                     {'p', "server_port"},
                                                     {'P', "pid"},
                                                     {'q', "query"},
                                                     {'r', "request"},
                                                     {'R', "handler"},
                                                     {'s', "status"},
                                                     {'S', "bytes_transferred"},
                                                     {'t', "time_local"},
                                                     {'T', "request_time"},
                                                     {'u', "remote_user"},
                                                     {'U', "uri"},
                                                     {'v', "server_name"},
                                                     {'V', "host"},
                                                     {'X', "connection_status"}};
  static const std::map<char, std::string> kPrefixes = {{'i', "http_"}, {'o', "sent_http_"}, {'C', "cookie_"},
                                                        {'e', "env_"},  {'n', "note_"},      {'x', ""}};
  if (const auto prefix = kPrefixes.find(letter); prefix != kPrefixes.end() && !argument.empty())
    return prefix->second + as_variable_name(argument);
  if (letter == 't' && !argument.empty()) return argument.ends_with("_frac") ? std::string(argument) : "time";
  if (letter == 'T' && (argument == "ms" || argument == "us"))
    return fmt::format("request_time_{}", argument);
  if (letter == 'p' && argument == "remote") return "remote_port";
  if (letter == 'a' && argument == "c") return "peer_addr";
  const auto found = kPlain.find(letter);
  return found == kPlain.end() ? "" : found->second;
}

class DirectiveReader {
 public:
  explicit DirectiveReader(std::string_view format)
      : rest_(format), of_nginx_(format.find('$') != std::string_view::npos) {}

  LogDirective read() {
    while (!rest_.empty() && read_.mistake.empty()) {
      if (of_nginx_ && take_prefix(rest_, "$")) {
        read_nginx_variable();
      } else if (!of_nginx_ && take_prefix(rest_, "%%")) {
        literal() += '%';
      } else if (!of_nginx_ && take_prefix(rest_, "%")) {
        read_apache_variable();
      } else if (take_prefix(rest_, "\\t")) {
        literal() += '\t';
      } else {
        if (rest_.starts_with("\\\"")) rest_.remove_prefix(1);
        literal() += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    if (read_.variables.empty() && read_.mistake.empty())
      read_.mistake = "it has no variable, such as $status or %h";
    return std::move(read_);
  }

 private:
  std::string& literal() { return read_.variables.empty() ? read_.before : read_.variables.back().behind; }

  void read_nginx_variable() {
    if (take_prefix(rest_, "uri$is_args$args")) return add("request_uri");
    const bool braced = take_prefix(rest_, "{");
    const std::string name(rest_.begin(), std::ranges::find_if_not(rest_, in_variable));
    rest_.remove_prefix(name.size());
    if (name.empty() || (braced && !take_prefix(rest_, "}"))) read_.mistake = "a $ is followed by no name";
    add(name);
  }

  void read_apache_variable() {
    if (take_prefix(rest_, "U%q")) return add("request_uri");
    rest_.remove_prefix(std::min(rest_.find_first_not_of("<>!,0123456789"), rest_.size()));
    std::string_view argument;
    if (const size_t end = rest_.find('}'); rest_.starts_with('{') && end != std::string_view::npos) {
      argument = rest_.substr(1, end - 1);
      rest_.remove_prefix(end + 1);
    }
    const char letter = rest_.empty() ? ' ' : rest_.front();
    const std::string name = apache_name(letter, argument);
    if (name.empty()) {
      read_.mistake = fmt::format("{} is no code of Apache's that is known here",
                                  quote(repair_utf8("%" + std::string(rest_.substr(0, 1)))));
      return;
    }
    rest_.remove_prefix(1);
    if (name == "time_local") literal() += '[';
    add(name, letter == 't' ? static_cast<size_t>(std::ranges::count(argument, ' ')) : 0);
    if (name == "time_local") literal() += ']';
  }

  void add(const std::string& name, size_t spaces = 0) {
    if (name == "time_local") spaces = 1;
    if (name == "request") spaces = 2;
    const bool starts_with_slash = name == "uri" || name == "request_uri";
    if (!read_.variables.empty() && literal().empty() && !starts_with_slash && read_.mistake.empty()) {
      read_.mistake = fmt::format("nothing shows where {} ends and {} begins",
                                  quote(read_.variables.back().name), quote(name));
    }
    read_.variables.push_back({name, "", spaces});
  }

  std::string_view rest_;
  bool of_nginx_;
  LogDirective read_;
};

}  // namespace

LogDirective LogDirective::read(std::string_view written) {
  written = trim(written);
  const bool is_whole = written.starts_with("log_format ") || written.starts_with("LogFormat ");
  return DirectiveReader(is_whole ? strings_of(written) : std::string(written)).read();
}

}  // namespace storm
