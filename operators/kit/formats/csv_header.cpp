#include "operators/kit/formats/csv_header.h"

#include "engine/base/text.h"
#include "engine/tuple/bytes.h"
#include "engine/tuple/nested.h"

namespace storm {
namespace {

/// The items before the names.
enum HeaderItem : uint8_t { kDelimiter, kQuotes, kBackslashEscapes, kSpaced, kFirstName };

}  // namespace

Value CsvHeader::as_value(std::string& room) const {
  NestedWriter out(room);
  const size_t opened = out.open(Kind::List);
  out.add(Value::of_int(dialect.delimiter));
  for (const bool flag : {dialect.quote != CsvDialect::Quote::None, dialect.backslash_escapes, spaced})
    out.add(Value::of_bool(flag));
  for (const std::string& name : names) out.add(Value::of_text(name));
  out.close(opened);
  return out.value();
}

CsvHeader CsvHeader::of(const Value& list) {
  ByteReader::require(list.kind() == Kind::List);
  const std::vector<Value> items = items_in_order(list);
  ByteReader::require(items.size() > kFirstName);
  CsvHeader header{{static_cast<char>(items[kDelimiter].as_int()),
                    items[kQuotes].as_bool() ? CsvDialect::Quote::Double : CsvDialect::Quote::None,
                    items[kBackslashEscapes].as_bool()},
                   items[kSpaced].as_bool()};
  for (size_t i = kFirstName; i < items.size(); ++i) header.names.push_back(to_text(items[i]));
  return header;
}

void CsvHeader::split(std::string_view row, std::vector<Value>& cells, TextStore& store) const {
  if (!spaced && row.find('"') == std::string_view::npos && !dialect.has_escapes({row})) {
    cells.resize(names.size());
    const char* at = row.begin();
    for (Value& cell : cells) {
      const char* end = find_nearby(at, row.end(), dialect.delimiter);
      cell = row.end() - at >= std::ptrdiff_t{sizeof(Value)}
                 ? Value::of_padded_text(at, static_cast<size_t>(end - at))
                 : Value::of_text({at, end});
      at = end == row.end() ? end : end + 1;
    }
  } else {
    cells.clear();
    CsvSplitter splitter(row, dialect, true);
    splitter.next();
    const bool trims = spaced && are_spaced(splitter.cells());
    for (CsvCell cell : splitter.cells()) {
      if (trims && cell.quoting == CsvCell::Quoting::None) cell.text = trim(cell.text);
      cells.push_back(dialect.has_escapes(cell) ? store.keep(dialect.unescaped(cell))
                                                : Value::of_text(cell.text));
    }
  }
  cells.resize(names.size());
}

}  // namespace storm
