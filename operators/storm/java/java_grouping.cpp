#include "operators/storm/java/java_grouping.h"

#include "operators/storm/java/link.h"

namespace storm::java {
namespace {

/// A grouping cannot pause, so the sender's thread waits for its answer. GroupingRunner.java is the other
/// end.
class JavaGroupingTask final : public Grouping {
 public:
  JavaGroupingTask(Jvm& jvm, Context& sender, const std::string& key, const nlohmann::json& opening,
                   const Schema& schema)
      : tuples_(schema), link_(jvm, sender, key, opening) {}

  void choose(const Rows& rows, Assignment& assignment) override {
    if (link_.is_working()) await_done();
    ByteWriter request = Link::begin(Request::Tuples);
    tuples_.write(rows, request);
    link_.send(request);
    ByteReader& in = await_done();
    for (uint32_t row = 0; row < rows.size(); ++row) {
      for (size_t left = in.count(); left > 0; --left) {
        assignment.tasks.push_back(static_cast<uint32_t>(in.count()));
        assignment.rows.push_back(row);
      }
    }
  }

 private:
  ByteReader& await_done() {
    while (!link_.next()) link_.block();
    return link_.in();
  }

  TupleWriter tuples_;
  Link link_;
};

}  // namespace

GroupingFactory plan_java_grouping(std::shared_ptr<Jvm> jvm, std::string key, std::string receiver,
                                   const Input& input, bool holds_objects) {
  const nlohmann::json opening = {
      {"receiver", std::move(receiver)}, {"stream", input.stream}, {"objects", holds_objects}};
  return [jvm = std::move(jvm), key = std::move(key), opening, schema = input.schema](Context& sender,
                                                                                      size_t /*tasks*/) {
    return std::make_unique<JavaGroupingTask>(*jvm, sender, key, opening, schema);
  };
}

}  // namespace storm::java
