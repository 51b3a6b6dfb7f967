#include "operators/kit/kafka/endpoint.h"

#include <fmt/core.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <optional>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/config/secrets.h"

namespace storm::kafka {
namespace {

/// Why a property is not the user's to set, if it is not.
std::optional<std::string> reservation(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kReasons = {
      {"bootstrap.servers", R"(use the option "brokers")"},
      {"metadata.broker.list", R"(use the option "brokers")"},
      {"group.id", R"(use the option "group" of kafka-reader)"},
      {"auto.offset.reset", R"(use the option "start" of kafka-reader)"},
      {"enable.partition.eof", R"(use the option "until-end" of kafka-reader)"},
      {"enable.auto.commit", "offsets are committed once their messages have been dealt with"},
      {"auto.commit.enable", "offsets are committed once their messages have been dealt with"},
      {"enable.auto.offset.store", "offsets are committed once their messages have been dealt with"},
      {"delivery.report.only.error", "kafka-writer waits for the report of every message"},
      {"transactional.id", R"(use the option "exactly-once" of kafka-writer)"},
      {"debug", "librdkafka's log is not shown; try the same properties with kcat -L -d all"},
      {"plugin.library.paths", "plugins are not loaded"}};
  const auto found = kReasons.find(name);
  return found == kReasons.end() ? std::nullopt : std::optional<std::string>(found->second);
}

/// The library's objection, if it has one.
std::optional<std::string> set(rd_kafka_conf_t* conf, const std::string& name, const std::string& value) {
  std::array<char, 512> words{};
  if (rd().conf_set(conf, name.c_str(), value.c_str(), words.data(), words.size()) == RD_KAFKA_CONF_OK)
    return std::nullopt;
  return words.data();
}

bool is_path(std::string_view name, std::string_view value) {
  return (name.ends_with(".location") || name.ends_with(".keytab")) && !value.empty() && value != "probe";
}

/// The keys of a nested map continue the name, which is how --set gives a name that has dots.
void plan_properties(const Planning& planning, const Node& written, const std::string& prefix,
                     Endpoint& endpoint, std::map<std::string, Place>& places) {
  for (size_t i = 0; i < written.keys.size(); ++i) {
    const std::string name = prefix + written.keys[i].text;
    const Place& place = written.keys[i].place;
    const Node& value = written.items[i];
    if (value.is_map()) {
      plan_properties(planning, value, name + ".", endpoint, places);
    } else if (const auto reason = reservation(name)) {
      planning.diagnostics().error(place, fmt::format("the property {} cannot be set", quote(name)), *reason);
    } else if (!value.is_scalar()) {
      planning.diagnostics().error(place, fmt::format("the property {} must have one value", quote(name)),
                                   "write NAME: VALUE, with the value in quotes if it has a comma or a #");
    } else {
      endpoint.properties.emplace_back(name,
                                       is_path(name, value.text) ? planning.path(value.text) : value.text);
      const Owned<rd_kafka_conf_t> trial(rd().conf_new());
      if (const auto objection = set(trial.get(), name, value.text)) {
        planning.diagnostics().error(place, "librdkafka says: " + endpoint.shown(*objection));
      } else {
        places[name] = place;
      }
    }
  }
}

/// A client reads the files that these name, and may run a program or fetch a token.
bool is_for_login(std::string_view name) {
  return name.find("ssl") != name.npos || name.find("sasl") != name.npos || name.starts_with("security.") ||
         name.starts_with("https.");
}

/// Only making a client shows whether its properties go together. This one knows no broker.
std::optional<std::string> objection_to(const Endpoint& trial, rd_kafka_type_t type,
                                        const Properties& defaults) {
  Owned<rd_kafka_conf_t> conf = trial.configure(defaults, {});
  rd().conf_set_log_cb(conf.get(), nullptr);
  std::array<char, 512> words{};
  const Owned<rd_kafka_t> client(rd().new_client(type, conf.get(), words.data(), words.size()));
  if (!client) return words.data();
  [[maybe_unused]] const rd_kafka_conf_t* now_the_clients = conf.release();
  return std::nullopt;
}

/// Blames each objection on the last property without which there is another, or none. `places` has those
/// that are sound alone.
void check_together(const Planning& planning, const Endpoint& endpoint,
                    const std::map<std::string, Place>& places, rd_kafka_type_t type,
                    const Properties& defaults) {
  Endpoint trial{.properties = endpoint.properties};
  std::erase_if(trial.properties, [&](const auto& property) {
    return !places.contains(property.first) || is_for_login(property.first);
  });
  if (trial.properties.empty()) return;
  std::optional<std::string> objection = objection_to(trial, type, defaults);
  for (size_t i = trial.properties.size(); objection && i > 0;) {
    const std::string name = trial.properties[--i].first;
    Endpoint without = trial;
    without.properties.erase(without.properties.begin() + static_cast<ptrdiff_t>(i));
    const std::optional<std::string> next = objection_to(without, type, defaults);
    if (next == objection) continue;
    const bool is_idempotence = objection->find("enable.idempotence") != std::string::npos;
    planning.diagnostics().error(
        places.at(name), "librdkafka says: " + endpoint.shown(*objection),
        is_idempotence ? "leave it out, or set enable.idempotence: false, with which retries may repeat rows"
                       : "");
    trial = std::move(without);
    objection = next;
    i = trial.properties.size();
  }
}

}  // namespace

Owned<rd_kafka_conf_t> Endpoint::configure(const Properties& defaults, const Properties& fixed) const {
  const Properties common = {{"bootstrap.servers", brokers},        {"client.id", "storm-run"},
                             {"allow.auto.create.topics", "false"}, {"reconnect.backoff.max.ms", "2000"},
                             {"socket.keepalive.enable", "true"},   {"socket.nagle.disable", "true"}};
  Owned<rd_kafka_conf_t> conf(rd().conf_new());
  for (const Properties* layer : {&common, &defaults, &properties, &fixed}) {
    for (const auto& [name, value] : *layer) {
      if (const auto objection = set(conf.get(), name, value)) throw RunError(shown(*objection));
    }
  }
  return conf;
}

std::string Endpoint::shown(std::string_view words) const {
  std::string text(trim(words));
  for (const auto& [name, value] : properties) {
    if (is_secret_key(name)) boost::replace_all(text, value, "***");
  }
  return printable(text);
}

std::vector<OptionSpec> endpoint_options(const std::vector<OptionSpec>& own) {
  std::vector<OptionSpec> options = {{.name = "brokers",
                                      .type = OptionType::Texts,
                                      .help = "One or more of the cluster's brokers, as HOST:PORT.",
                                      .required = true,
                                      .may_change = true}};
  options.insert(options.end(), own.begin(), own.end());
  options.push_back({.name = "properties",
                     .type = OptionType::Map,
                     .help = "Settings of librdkafka, such as those for SASL and TLS.",
                     .may_change = true});
  return options;
}

Endpoint plan_endpoint(const Planning& planning, rd_kafka_type_t type, Properties (*defaults)()) {
  const Options& options = planning.options();
  Endpoint endpoint{join(options.texts("brokers"), ",")};
  if (endpoint.brokers.find_first_not_of(", ") == std::string::npos)
    planning.error("brokers", R"("brokers" names no broker)", "such as localhost:9092");
  try {
    rd();
  } catch (const RunError& error) {
    planning.error("brokers", error.what(), "on Debian and Ubuntu, install librdkafka1");
    return endpoint;
  }
  std::map<std::string, Place> places;
  if (options.has("properties")) plan_properties(planning, options.node("properties"), "", endpoint, places);
  check_together(planning, endpoint, places, type, defaults());
  return endpoint;
}

bool is_dry_run(const Planning& planning) {
  if (planning.dry_run() == DryRun::Everything) return true;
  return planning.options().has("dry-run") ? planning.options().flag("dry-run")
                                           : planning.dry_run() != DryRun::No;
}

}  // namespace storm::kafka
