#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/api/planning.h"
#include "operators/kit/kafka/library.h"

namespace storm::kafka {

/// Settings of librdkafka. Of two for the same thing, the later counts.
using Properties = std::vector<std::pair<std::string, std::string>>;

/// How to reach a cluster.
struct Endpoint {
  std::string brokers;
  Properties properties;

  /// A configuration of the defaults, then the user's properties, then the fixed ones.
  Owned<rd_kafka_conf_t> configure(const Properties& defaults, const Properties& fixed) const;
  /// The library's own words, fit to be shown: printable, and without the value of any secret property.
  std::string shown(std::string_view words) const;

  bool operator==(const Endpoint&) const = default;
};

/// `brokers`, then an operator's own options, then `properties`.
std::vector<OptionSpec> endpoint_options(const std::vector<OptionSpec>& own);

/// Loads the library and has it check the properties, each alone and together with the client's defaults. It
/// connects to nothing.
Endpoint plan_endpoint(const Planning& planning, rd_kafka_type_t type, Properties (*defaults)());

/// Whether it is to leave the broker as it is, by the option `dry-run` or the kind of run.
bool is_dry_run(const Planning& planning);

}  // namespace storm::kafka
