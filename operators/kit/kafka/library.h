#pragma once

#include <librdkafka/rdkafka.h>

#include <memory>

namespace storm::kafka {

// clang-format off
#define STORM_KAFKA_FUNCTIONS(F)                                                                          \
  F(ConfigEntry_name) F(ConfigEntry_value) F(ConfigResource_configs) F(ConfigResource_destroy)            \
  F(ConfigResource_new) F(DescribeConfigs) F(DescribeConfigs_result_resources) F(abort_transaction)       \
  F(begin_transaction) F(clusterid) F(commit_queue) F(commit_transaction) F(committed) F(conf)            \
  F(conf_destroy) F(conf_get) F(conf_new) F(conf_set) F(conf_set_events) F(conf_set_log_cb)               \
  F(consume_batch_queue) F(consume_start_queue) F(consume_stop) F(consumer_group_metadata_destroy)        \
  F(consumer_group_metadata_new) F(destroy_flags) F(err2str) F(error_code) F(error_destroy)               \
  F(error_string) F(event_DescribeConfigs_result) F(event_destroy) F(event_error)                         \
  F(event_error_is_fatal) F(event_error_string) F(event_message_next) F(event_topic_partition_list)       \
  F(event_type) F(header_get_all) F(init_transactions) F(last_error) F(mem_free) F(mem_malloc)            \
  F(message_destroy) F(message_headers) F(message_timestamp) F(metadata) F(metadata_destroy)              \
  F(offsets_for_times) F(produceva) F(queue_cb_event_enable) F(queue_destroy) F(queue_get_main)           \
  F(queue_new) F(queue_poll) F(send_offsets_to_transaction) F(topic_destroy) F(topic_new)                 \
  F(topic_partition_list_add) F(topic_partition_list_destroy) F(topic_partition_list_new) F(version)
// clang-format on

/// A release, to compare with Library::version.
constexpr int release(int major, int minor) {
  return major << 24 | minor << 16;
}

/// The functions of librdkafka, without their prefix `rd_kafka_`.
struct Library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name that is declared.
#define STORM_KAFKA_DECLARE(name) decltype(&rd_kafka_##name) name;
  STORM_KAFKA_FUNCTIONS(STORM_KAFKA_DECLARE)
#undef STORM_KAFKA_DECLARE
  decltype(&rd_kafka_new) new_client;
};

/// Loads the library on the first call, or throws a RunError. It is not linked, since it and its TLS and SASL
/// libraries would lengthen the start of every run.
const Library& rd();

struct Release {
  void operator()(rd_kafka_t* client) const {
    rd().destroy_flags(client, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
  }
  void operator()(rd_kafka_conf_t* conf) const { rd().conf_destroy(conf); }
  void operator()(rd_kafka_ConfigResource_t* resource) const { rd().ConfigResource_destroy(resource); }
  void operator()(rd_kafka_consumer_group_metadata_t* group) const {
    rd().consumer_group_metadata_destroy(group);
  }
  void operator()(rd_kafka_error_t* error) const { rd().error_destroy(error); }
  void operator()(rd_kafka_event_t* event) const { rd().event_destroy(event); }
  void operator()(const rd_kafka_metadata_t* metadata) const { rd().metadata_destroy(metadata); }
  void operator()(rd_kafka_queue_t* queue) const { rd().queue_destroy(queue); }
  void operator()(rd_kafka_topic_t* topic) const { rd().topic_destroy(topic); }
  void operator()(rd_kafka_topic_partition_list_t* list) const { rd().topic_partition_list_destroy(list); }
};

/// An object of the library. All that stem from a client must go before it does.
template <typename T>
using Owned = std::unique_ptr<T, Release>;

}  // namespace storm::kafka
