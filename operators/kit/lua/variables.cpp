#include "operators/kit/lua/variables.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/lua/saved_variables.h"

namespace storm::lua {

Variables::Variables(Runner& runner, const Program& program, std::span<const StreamSpec> streams)
    : runner_(runner), streams_(streams), code_hash_(XXH64(program.chunk.data(), program.chunk.size(), 0)) {}

Coroutine Variables::run_top_level(Output& out) {
  loaded_ = true;
  const Sandbox& sandbox = runner_.sandbox();
  if (sandbox.context().settings().saves_state) outline_.emplace(sandbox.state());
  if (lacks_saved_)
    sandbox.context().warn("afresh",
                           "the checkpoint is from a release that saved no variables, so they start afresh");
  if (!saved_.empty()) load_muted();
  co_await runner_.load(out);
  if (!outline_) co_return;
  outline_->complete();
  const std::string saved = std::exchange(saved_, {});
  if (!saved.empty()) put_back(ByteReader(saved));
}

void Variables::load_muted() {
  constexpr size_t kBatchRows = 1024;
  std::vector<Emitter> emitters;
  emitters.reserve(streams_.size());
  for (const StreamSpec& stream : streams_) {
    emitters.emplace_back(
        Emitter::Shape{.width = stream.schema.size(), .direct = stream.direct, .batch_rows = kBatchRows});
  }
  Output muted(std::move(emitters));
  for (const Coroutine loading = runner_.load(muted); !loading.done(); loading.resume()) {
    for (size_t stream = 0; stream < muted.stream_count(); ++stream) muted.stream(stream).take();
  }
}

void Variables::put_back(ByteReader saved) {
  const Sandbox& sandbox = runner_.sandbox();
  Context& context = sandbox.context();
  const bool same_code = saved.count() == code_hash_;
  const std::string_view random = saved.bytes();
  ByteReader::require(random.size() == sandbox.random_state().size());
  std::ranges::copy(random, sandbox.random_state().begin());
  const std::set<std::string> gone =
      restore_variables(sandbox.state(), *outline_, context.component_id(), same_code, saved);
  if (!same_code) context.note("code", "its code has changed, and goes on with the saved variables");
  if (gone.empty()) return;
  const std::vector<std::string> names = collect(gone, quote);
  context.warn(
      "gone",
      fmt::format("its code no longer has the local {}, so what was saved of that is dropped", join(names)));
}

void Variables::save(ByteWriter& state) {
  if (!outline_) return;
  const Sandbox& sandbox = runner_.sandbox();
  ByteWriter variables;
  variables.put_count(code_hash_);
  variables.put_bytes({sandbox.random_state().data(), sandbox.random_state().size()});
  have_changed_ = save_variables(sandbox.state(), *outline_, sandbox.context().component_id(), variables);
  state.put_bytes(variables.bytes());
}

void Variables::restore(ByteReader& state) {
  lacks_saved_ = state.empty();
  if (!lacks_saved_) saved_ = state.bytes();
}

}  // namespace storm::lua
