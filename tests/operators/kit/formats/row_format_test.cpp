#include "operators/kit/formats/row_format.h"

#include "tests/support/catch.h"
#include "tests/support/run.h"
#include "tests/support/values.h"

namespace storm::test {
namespace {

TEST_CASE("plain cells are printed as all others are") {
  Dice dice(1);
  RandomValues random(1);
  TextStore store;
  std::vector<Value> values = random.next(2000);
  while (values.size() < 8000) {
    std::string text(dice.below(dice.one_in(50) ? 1100 : 40), 'a');
    if (!text.empty() && !dice.one_in(4))
      text[dice.below(text.size())] =
          dice.pick<char>({',', '"', '\\', '\t', '\n', '\r', '\0', '=', '-', '@', '+', ' ', '\x7F'});
    values.push_back(store.keep(text));
  }
  // A field with `decimals` is never plain, and rounds no text that has that type.
  const auto is_number = [](const Value& value) { return value.is_number(); };
  std::erase_if(values, is_number);
  const std::array<const Value*, 2> columns = {values.data(), values.data() + 1};
  for (const Format format : {Format::Tsv, Format::Csv, Format::Json}) {
    const auto print = [&](std::optional<int> decimals) {
      std::string out;
      RowFormat(format, {{{"a", FieldType::Text}, decimals}, {{"b", FieldType::Text}, decimals}}, false)
          .append_all(out, columns, values.size() - 1);
      return out;
    };
    CHECK((print(std::nullopt) == print(2)));
  }
}

}  // namespace
}  // namespace storm::test
