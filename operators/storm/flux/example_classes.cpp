#include "engine/api/registry.h"

namespace storm {
namespace {

std::optional<JavaComponent> word_spout(const JavaObject& object, Diagnostics& /*diagnostics*/) {
  Node words = Node::empty(Node::Shape::List, object.class_name.place);
  for (const char* word : {"nathan", "mike", "jackson", "golda", "bertels"})
    words.items.push_back(Node::scalar(word, words.place));
  JavaComponent spout;
  spout.set("words", words);
  return spout;
}

std::optional<JavaComponent> running_counter(const JavaObject& object, Diagnostics& /*diagnostics*/) {
  JavaComponent counter;
  counter.set("running", Node::scalar("true", object.class_name.place));
  return counter;
}

JavaClass word_counter(std::string name) {
  return {
      .name = std::move(name), .type = "counter", .component = running_counter, .fields = {"word", "count"}};
}

}  // namespace

/// The classes that Storm's own Flux examples are made of.
JavaPackage example_classes() {
  return {.classes = {
              // Its argument says whether it may have several tasks.
              {.name = "org.apache.storm.testing.TestWordSpout",
               .use = JavaUse::Spout,
               .makers = {{"", 0, 1}},
               .type = "random-words",
               .component = word_spout},
              word_counter("org.apache.storm.testing.TestWordCounter"),
              word_counter("org.apache.storm.flux.examples.StatefulWordCounter"),
              {.name = "org.apache.storm.flux.examples.WordCounter", .type = "count-one"},
              {.name = "org.apache.storm.flux.wrappers.bolts.LogInfoBolt", .type = "printer"},
              {.name = "org.apache.storm.flux.examples.TestPrintBolt", .type = "printer"},
              {.name = "org.apache.storm.hooks.BaseWorkerHook", .use = JavaUse::Hook},
          }};
}

}  // namespace storm
